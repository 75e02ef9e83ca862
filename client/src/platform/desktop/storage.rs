//! The profile folder: `preferences.json`, and in `players/` one key file for each server.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

use crate::{platform::Slot, socket::ServerUrl};

pub struct Storage(PathBuf);

impl Storage {
    pub fn new(folder: Option<PathBuf>) -> anyhow::Result<Self> {
        let usual = || Some(directories::BaseDirs::new()?.config_dir().join("wingbeat"));
        let folder = folder.or_else(usual).context(
            "there is no home folder to keep your player in; name a folder with --profile",
        )?;
        Ok(Self(folder))
    }

    pub fn load(&self, server: &ServerUrl, slot: Slot) -> Option<String> {
        let text = std::fs::read_to_string(self.file(server, slot)).ok()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The file is replaced whole or not at all, and only its owner can read it.
    pub fn store(&self, server: &ServerUrl, slot: Slot, text: &str) -> io::Result<()> {
        std::fs::create_dir_all(self.0.join("players"))?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        writeln!(file, "{text}")?;
        file.as_file().sync_all()?;
        file.persist(self.file(server, slot))?;
        Ok(())
    }

    fn file(&self, server: &ServerUrl, slot: Slot) -> PathBuf {
        match slot {
            Slot::Preferences => self.0.join("preferences.json"),
            Slot::Practice => self.0.join("practice.json"),
            Slot::Token => {
                let name: String =
                    url::form_urlencoded::byte_serialize(server.to_string().as_bytes()).collect();
                self.0.join("players").join(name + ".key")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_is_remembered_for_their_own_server_and_shown_to_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Storage::new(Some(folder.path().join("new"))).unwrap();
        let server = |address: &str| address.parse::<ServerUrl>().unwrap();
        open()
            .store(&server("https://example.org/a"), Slot::Token, "secret")
            .unwrap();

        assert_eq!(
            open()
                .load(&server("HTTPS://example.org/a/"), Slot::Token)
                .as_deref(),
            Some("secret")
        );
        for other in [
            "http://example.org/a",
            "https://example.org/b",
            "https://example.org:444/a",
        ] {
            assert_eq!(open().load(&server(other), Slot::Token), None);
        }
    }
}
