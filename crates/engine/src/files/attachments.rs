//! Pasted and dropped files. Frond keeps a copy, so that a queued message still has them later.

use std::{
    fs::{self, File},
    io::{ErrorKind, Write},
    path::PathBuf,
    time::Duration,
};

use acp::Part;
use base64::prelude::{BASE64_STANDARD, Engine};
use model::{Attachment, AttachmentId, Context, Error, Image, Result};

use crate::{context::AppContext, home::Home, quote::quote};

const MAX_BYTES: usize = 20 * 1024 * 1024;
/// Text up to this size goes into the prompt itself, where no agent needs permission to read it.
const MAX_INLINED_BYTES: usize = 256 * 1024;
const MAX_NAME_LENGTH: usize = 150;
/// A copy that is newer than this is kept, because it may be about to be added to a draft.
const GRACE: Duration = Duration::from_hours(1);

pub(crate) fn save(home: &Home, name: &str, data: &str) -> Result<Attachment> {
    if data.len() / 4 * 3 > MAX_BYTES + 2 {
        return Err(Error::new(format!(
            "{name} is over the limit of 20 MiB. Put it in the project and mention it with @."
        )));
    }
    let bytes = BASE64_STANDARD.decode(data).context(format_args!("Cannot attach {name}"))?;
    let image_type = image_type(&bytes).map(Into::into);
    let attachment = Attachment {
        id: AttachmentId::generate(),
        name: file_name(name),
        size: bytes.len() as u32,
        image_type,
    };
    home.folder(&folder(attachment.id))?;
    let written = File::create(path(home, &attachment)?)
        .and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()));
    if written.is_err() {
        remove(home, attachment.id)?;
    }
    written.context(format_args!("Cannot keep a copy of {name}"))?;
    Ok(attachment)
}

pub(crate) fn part(home: &Home, attachment: &Attachment) -> Result<Part> {
    let path = path(home, attachment)?;
    let bytes =
        fs::read(&path).context(format_args!("Cannot read the attachment {}", attachment.name))?;
    if let Some(media_type) = image_type(&bytes) {
        return Ok(Part::Image {
            image: Image { media_type: media_type.into(), data: BASE64_STANDARD.encode(bytes) },
            path,
        });
    }
    // Text is not sent as an embedded resource, because Gemini drops the images of a prompt that
    // has one.
    Ok(match String::from_utf8(bytes) {
        Ok(text) if text.len() <= MAX_INLINED_BYTES && !text.contains('\0') => Part::Text(format!(
            include_str!("attached.md"),
            name = quote(&attachment.name),
            text = quote(&text)
        )),
        _ => Part::Link(path),
    })
}

pub(crate) fn image(home: &Home, attachment: &Attachment) -> Result<Image> {
    match part(home, attachment)? {
        Part::Image { image, .. } => Ok(image),
        _ => Err(Error::new(format!("{} is not an image.", attachment.name))),
    }
}

pub(crate) fn remove(home: &Home, id: AttachmentId) -> Result<()> {
    let folder = home.folder("")?.join(folder(id));
    match fs::remove_dir_all(&folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.context(format_args!("Cannot delete {}", folder.display())),
    }
}

/// Deletes the copies that were taken out of their draft or queue again.
pub(crate) fn remove_unused(cx: &AppContext) -> Result<()> {
    let all = cx.home.folder("attachments")?;
    // An older copy may belong to a database that has been moved away, or replaced by its backup.
    let Ok(database_made) = fs::metadata(cx.home.database()?).and_then(|it| it.created()) else {
        return Ok(());
    };
    let old: Vec<AttachmentId> = fs::read_dir(&all)
        .context(format_args!("Cannot list {}", all.display()))?
        .filter_map(|entry| {
            let entry = entry.ok()?;
            let metadata = entry.metadata().ok()?;
            let (made, age) = (metadata.created().ok()?, metadata.modified().ok()?.elapsed().ok()?);
            entry
                .file_name()
                .to_str()?
                .parse()
                .ok()
                .filter(|_| age > GRACE && made >= database_made)
        })
        .collect();
    if old.is_empty() {
        return Ok(());
    }
    let used = cx.store.read(|db| db.attachments_in_use())?;
    old.into_iter().filter(|id| !used.contains(id)).try_for_each(|id| remove(&cx.home, id))
}

fn folder(id: AttachmentId) -> String {
    format!("attachments/{id}")
}

fn path(home: &Home, attachment: &Attachment) -> Result<PathBuf> {
    Ok(home.folder("")?.join(folder(attachment.id)).join(file_name(&attachment.name)))
}

/// A name that stays inside its folder on every system, and keeps its extension.
fn file_name(given: &str) -> String {
    let name =
        given.replace(|letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter), "_");
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_LENGTH))..].trim();
    if name.trim_matches('.').is_empty() { "file".into() } else { name.into() }
}

/// Finds the type from the first bytes, since models refuse an image whose stated type is wrong.
fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}
