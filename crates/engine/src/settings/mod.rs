//! `settings.json`, which the user writes by hand or on the Settings page.

mod edit;
mod expand;
mod file;

pub(crate) use edit::{remove_entry, save_entry, set_editor};
pub(crate) use expand::expand;
pub(crate) use file::{Endpoint, Settings};
