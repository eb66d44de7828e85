//! Fits the snapshot at the end of a turn into the limits, by leaving out what is new and large.

use std::collections::{HashMap, HashSet};

use crate::{
    disk::Omission,
    index::{Index, Uncopied, path_prefixes},
    limits::{MAX_FILES, MAX_FOLDER_BYTES},
    walk::Listing,
};

impl Listing {
    /// Leaves out new folders and files, the largest first, until `room` bytes hold what is new.
    /// What `earlier` knows always stays, so that it can be restored.
    pub(crate) fn trim(&mut self, earlier: &Index, room: u64) {
        let outermost_new = |path: &str| {
            let is_new = |step: &&str| {
                !earlier.files.contains_key(*step) && !earlier.uncopied.contains_key(*step)
            };
            path_prefixes(path).find(is_new).map(str::to_owned)
        };
        let mut groups: HashMap<String, (u64, usize)> = HashMap::new();
        for file in &self.files {
            if let Some(group) = outermost_new(&file.path) {
                let (bytes, files) = groups.entry(group).or_default();
                (*bytes, *files) = (*bytes + file.bytes_to_copy(), *files + 1);
            }
        }
        // Half of a folder is no use, so one that the walk gave up on is left out whole.
        let unfinished = self.omitted.iter().filter(|(_, why)| **why == Omission::PastLimit);
        let mut left_out: Vec<String> = unfinished.filter_map(|it| outermost_new(it.0)).collect();
        left_out.iter().for_each(|group| _ = groups.remove(group));

        let mut groups: Vec<_> = groups.into_iter().collect();
        let weight = |&(bytes, files): &(u64, usize)| {
            bytes.max(files as u64 * (MAX_FOLDER_BYTES / MAX_FILES as u64))
        };
        groups.sort_unstable_by(|a, b| (weight(&a.1), &a.0).cmp(&(weight(&b.1), &b.0)));
        let (mut bytes, mut files) = (0, 0);
        for (group, size) in groups {
            (bytes, files) = (bytes + size.0, files + size.1);
            if bytes > room || files > MAX_FILES {
                left_out.push(group);
            }
        }
        self.leave_out(left_out.into_iter().collect());
    }

    fn leave_out(&mut self, paths: HashSet<String>) {
        if paths.is_empty() {
            return;
        }
        let is_inside = |path: &str| path_prefixes(path).any(|it| it != path && paths.contains(it));
        for file in self.files.extract_if(.., |it| paths.contains(&it.path) || is_inside(&it.path))
        {
            self.uncopied
                .insert(file.path, Uncopied { identity: file.stat.identity(), folder_mode: None });
        }
        self.uncopied.retain(|path, _| !is_inside(path));
        self.omitted.retain(|path, _| !is_inside(path));
        self.omitted.extend(paths.iter().map(|path| (path.clone(), Omission::PastLimit)));
    }
}
