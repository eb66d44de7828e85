//! Fetches the model from the Hugging Face hub, into the cache that the hub's own clients use.
//!
//! The hf-hub crate would do this too, but it builds aws-lc, which is slow to compile.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::{ClientBuilder, blocking};
use sha2::{Digest, Sha256};

use crate::{
    error::{Cause, Error},
    model::{TOKENIZER, WEIGHTS},
};

pub const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The revision is fixed, because callers choose their thresholds for these weights.
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const FILES: [ModelFile; 2] = [
    ModelFile {
        name: TOKENIZER,
        size: 466_247,
        sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    ModelFile {
        name: WEIGHTS,
        size: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];
pub const TOTAL_BYTES: u64 = FILES[0].size + FILES[1].size;

struct ModelFile {
    name: &'static str,
    size: u64,
    sha256: &'static str,
}

#[derive(Clone)]
pub struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub offline: bool,
    /// How long the hub may stay silent.
    pub timeout: Duration,
}

impl Hub {
    pub fn folder(&self) -> PathBuf {
        let repository = format!("models--{}", MODEL.replace('/', "--"));
        self.cache.join(repository).join("snapshots").join(REVISION)
    }

    pub fn has_model(&self) -> bool {
        FILES.iter().all(|file| self.folder().join(file.name).exists())
    }

    /// Fetches what is missing, and reports how many bytes of [`TOTAL_BYTES`] are there.
    pub fn download(
        &self,
        client: ClientBuilder,
        mut report: impl FnMut(u64),
    ) -> Result<(), Error> {
        let download = format!("download {MODEL}");
        if self.offline {
            return Err(Error::new(download, "HF_HUB_OFFLINE is set"));
        }
        // A blocking client applies its time-out to each read, not to the whole download.
        let client = blocking::ClientBuilder::from(client).timeout(self.timeout).build();
        let client = client.map_err(|cause| Error::new(download, cause))?;
        let folder = self.folder();
        fs::create_dir_all(&folder)
            .map_err(|cause| Error::new(format!("create {}", folder.display()), cause))?;
        // Processes that start together download only once.
        let lock = folder.with_file_name("../jfyi.lock");
        let _lock = File::create(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Error::new(format!("lock {}", lock.display()), cause))?;
        let mut done = 0;
        for file in &FILES {
            let (url, path) = (self.url(file), folder.join(file.name));
            if !path.exists() {
                self.fetch(&client, file, &path, |bytes| report(done + bytes))
                    .map_err(|cause| Error::new(format!("download {url}"), cause))?;
            }
            done += file.size;
        }
        Ok(())
    }

    fn url(&self, file: &ModelFile) -> String {
        format!("{}/{MODEL}/resolve/{REVISION}/{}", self.endpoint.trim_end_matches('/'), file.name)
    }

    fn fetch(
        &self,
        client: &blocking::Client,
        file: &ModelFile,
        path: &Path,
        mut report: impl FnMut(u64),
    ) -> Result<(), Cause> {
        let mut request = client.get(self.url(file));
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        // The error leaves out the address, which after a redirect holds a signature.
        let response = request.send().and_then(blocking::Response::error_for_status);
        let mut body = response.map_err(reqwest::Error::without_url)?.take(file.size);
        // The name is fixed, so that the next attempt replaces what an interrupted one left.
        let partial = path.with_extension("incomplete");
        let mut output = File::create(&partial)?;
        let (mut hash, mut done, mut buffer) = (Sha256::new(), 0, vec![0; 64 << 10]);
        while let length @ 1.. = body.read(&mut buffer)? {
            output.write_all(&buffer[..length])?;
            hash.update(&buffer[..length]);
            done += length as u64;
            report(done);
        }
        output.sync_all()?;
        drop(output);
        let hash = hex::encode(hash.finalize());
        if hash != file.sha256 {
            fs::remove_file(&partial)?;
            return Err("its checksum is not that of the published file".into());
        }
        Ok(fs::rename(&partial, path)?)
    }
}
