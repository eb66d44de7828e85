//! Downloads an agent's own build, checks it and unpacks it.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use model::{Context, Error, Result};
use sha2::{Digest, Sha256};

use super::{
    index::{self, Archive},
    packages::run,
};

const MAX_BYTES: usize = 1 << 30;

/// Gives the program.
pub(super) async fn unpack(archive: &Archive, folder: &Path) -> Result<PathBuf> {
    let (download, files) = (folder.join("download"), folder.join("files"));
    save(archive, &download).await?;
    fs::create_dir(&files).context("its folder cannot be made")?;
    let program = files.join(&archive.cmd);
    let name = archive.archive.split(['?', '#']).next().unwrap_or_default().to_lowercase();
    let is = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    // Only the `tar` of macOS and Windows reads zip files.
    if is(&[".zip"]) && cfg!(target_os = "linux") {
        run("unzip", &["-q", "../download"], &files, []).await?;
    } else if is(&[".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz"]) {
        run("tar", &["--no-same-owner", "-xf", "../download"], &files, []).await?;
    } else {
        let bare = files.join(program.file_name().unwrap_or_default());
        fs::copy(&download, bare).context("it cannot be saved")?;
    }
    fs::remove_file(download).context("its archive cannot be removed")?;

    let real = |path: &Path| dunce::canonicalize(path).ok();
    let is_inside =
        real(&program).zip(real(&files)).is_some_and(|(it, files)| it.starts_with(files));
    if !is_inside || !program.is_file() {
        return Err(Error::new(format!("its download holds no {}.", archive.cmd)));
    }
    #[cfg(unix)]
    fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .context("its program cannot be made to run")?;
    Ok(program.components().collect())
}

async fn save(Archive { archive, sha256, .. }: &Archive, path: &Path) -> Result<()> {
    let mut response = index::get(archive).await.context(archive)?;
    let mut file = File::create(path).context("it cannot be saved")?;
    let (mut hash, mut bytes) = (Sha256::new(), 0);
    while let Some(chunk) = response.chunk().await.context("its download broke off")? {
        bytes += chunk.len();
        if bytes > MAX_BYTES {
            return Err(Error::new(format!(
                "its download is larger than {} GiB.",
                MAX_BYTES >> 30
            )));
        }
        hash.update(&chunk);
        file.write_all(&chunk).context("it cannot be saved")?;
    }
    let found = hex::encode(hash.finalize());
    match sha256 {
        Some(expected) if !expected.eq_ignore_ascii_case(&found) => Err(Error::new(format!(
            "its download has the checksum {found}, and the registry says {expected}. Nothing of it was run or kept."
        ))),
        _ => Ok(()),
    }
}
