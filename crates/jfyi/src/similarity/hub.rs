//! Fetches the model from the Hugging Face hub, into the cache that the hub's own clients use.
//!
//! Not with hf-hub, whose releases all build aws-lc and whose ureq client ignores the system's
//! certificates.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};
use ureq::Agent;

use super::model::{TOKENIZER, WEIGHTS};
use crate::{
    error::{Error, Result},
    outbound,
};

pub(super) const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// Fixed, because the thresholds were chosen for these weights.
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const FILES: [Published; 2] = [
    Published {
        name: TOKENIZER,
        size: 466_247,
        sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    Published {
        name: WEIGHTS,
        size: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];
pub(super) const TOTAL_BYTES: u64 = FILES[0].size + FILES[1].size;

struct Published {
    name: &'static str,
    size: u64,
    sha256: &'static str,
}

#[derive(Clone)]
pub(crate) struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub offline: bool,
    /// How long the hub may stay silent.
    pub timeout: Duration,
}

impl Hub {
    pub(super) fn folder(&self) -> PathBuf {
        let repository = format!("models--{}", MODEL.replace('/', "--"));
        self.cache.join(repository).join("snapshots").join(REVISION)
    }

    pub(super) fn has_model(&self) -> bool {
        FILES.iter().all(|file| self.folder().join(file.name).exists())
    }

    /// Fetches what is missing, and reports how many bytes of [`TOTAL_BYTES`] are there.
    pub(super) fn download(&self, mut report: impl FnMut(u64)) -> Result<()> {
        if self.offline {
            return Err(Error::system(format_args!("download {MODEL}"), "HF_HUB_OFFLINE is set"));
        }
        let folder = self.folder();
        fs::create_dir_all(&folder).map_err(|cause| Error::file("create", &folder, cause))?;
        // Processes that start together download once.
        let lock = folder.with_file_name("../jfyi.lock");
        let _lock = File::create(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Error::file("lock", &lock, cause))?;
        let mut done = 0;
        for file in &FILES {
            let (url, path) = (self.url(file), folder.join(file.name));
            if !path.exists() {
                self.fetch(file, &path, |bytes| report(done + bytes))
                    .map_err(|cause| Error::system(format_args!("download {url}"), cause))?;
            }
            done += file.size;
        }
        Ok(())
    }

    fn url(&self, file: &Published) -> String {
        format!("{}/{MODEL}/resolve/{REVISION}/{}", self.endpoint.trim_end_matches('/'), file.name)
    }

    fn fetch(
        &self,
        file: &Published,
        path: &Path,
        mut report: impl FnMut(u64),
    ) -> Result<(), Box<dyn std::error::Error>> {
        let url = self.url(file).parse()?;
        let mut request = self.agent(&url).get(url);
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let mut body = request.call()?.into_body().into_reader().take(file.size);
        // A fixed name, so that the next attempt replaces what an interrupted one left.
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

    fn agent(&self, url: &ureq::http::Uri) -> Agent {
        outbound::client_for(url)
            .timeout_connect(Some(self.timeout))
            .timeout_per_read(Some(self.timeout))
            .build()
            .new_agent()
    }
}
