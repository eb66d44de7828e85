use std::path::PathBuf;

use agent_client_protocol::v1::schema::{ContentBlock, ImageContent, ResourceLink};
use model::Image;
use url::Url;

/// One block of a prompt.
pub enum Part {
    Text(String),
    /// A file that the agent may read, by its absolute path.
    Link(PathBuf),
    /// An agent that takes no images is given a link to `path`.
    Image {
        image: Image,
        path: PathBuf,
    },
}

impl From<&str> for Part {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Part {
    /// An agent that wants `raw_links` takes what follows `file://` as a path, without decoding it.
    pub(crate) fn into_block(self, takes_images: bool, raw_links: bool) -> ContentBlock {
        match self {
            Self::Text(text) => text.into(),
            Self::Image { image, .. } if takes_images => {
                ContentBlock::Image(ImageContent::new(image.data, image.media_type))
            }
            Self::Image { path, .. } | Self::Link(path) => {
                match (path.file_name(), Url::from_file_path(&path)) {
                    (Some(name), Ok(uri)) => {
                        let uri: String = if raw_links {
                            format!("file://{}", path.display())
                        } else {
                            uri.into()
                        };
                        ContentBlock::ResourceLink(ResourceLink::new(name.to_string_lossy(), uri))
                    }
                    _ => path.display().to_string().into(),
                }
            }
        }
    }
}
