//! `bare-window FOLDER` shows that folder's `index.html` in a Tauri window of Frond's size.

use std::{borrow::Cow, env, fs, iter, path::PathBuf};

use anyhow::{Context, Result};
use tauri::{
    Assets, WebviewUrl, WebviewWindowBuilder, Wry,
    utils::assets::{AssetKey, AssetsIter, CspHash},
};

struct Folder(PathBuf);

impl Assets<Wry> for Folder {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        fs::read(self.0.join(key.as_ref().trim_start_matches('/'))).ok().map(Cow::Owned)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(iter::empty())
    }

    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(iter::empty())
    }
}

fn main() -> Result<()> {
    let folder = Folder(env::args_os().nth(1).context("Usage: bare-window FOLDER")?.into());
    let mut context = tauri::generate_context!("window/tauri.conf.json");
    context.set_assets(Box::new(folder));
    tauri::Builder::default()
        .setup(|app| {
            WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
                .inner_size(1360.0, 860.0)
                .build()?;
            Ok(())
        })
        .run(context)?;
    Ok(())
}
