//! The profile folder: `preferences.json`, and in `players/` the keys for each server.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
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
        read(&self.file(server, slot))
    }

    pub fn store(&self, server: &ServerUrl, slot: Slot, text: &str) -> io::Result<()> {
        self.write(&self.file(server, slot), text)
    }

    /// Supplies the access key that was kept, unless a link has brought one.
    pub fn with_access_key(&self, mut server: ServerUrl) -> ServerUrl {
        if server.access_key.is_none() {
            server.access_key = read(&self.access_file(&server));
        }
        server
    }

    /// Only for a key that the server has accepted, so that an old link cannot replace a good one.
    pub fn keep_access_key(&self, server: &ServerUrl) {
        let file = self.access_file(server);
        if let Some(key) = server
            .access_key
            .as_ref()
            .filter(|key| read(&file).as_ref() != Some(key))
        {
            // A folder that cannot be written is reported when the player is stored.
            drop(self.write(&file, key));
        }
    }

    fn access_file(&self, server: &ServerUrl) -> PathBuf {
        self.file(server, Slot::Token).with_extension("access")
    }

    /// The file is replaced whole or not at all, and only its owner can read it.
    fn write(&self, path: &Path, text: &str) -> io::Result<()> {
        std::fs::create_dir_all(self.0.join("players"))?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        writeln!(file, "{text}")?;
        file.as_file().sync_all()?;
        file.persist(path)?;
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

fn read(path: &Path) -> Option<String> {
    let text = std::fs::read_to_string(path).ok()?;
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_invitation_opens_a_private_server_for_good_and_its_key_goes_to_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        let key_for = |link: &str| storage.with_access_key(link.parse().unwrap()).access_key;
        storage.keep_access_key(
            &"https://example.org/r/KT7MWC#key=open-sesame"
                .parse()
                .unwrap(),
        );
        key_for("https://example.org/r/KT7MWC#key=never-accepted");
        assert_eq!(
            key_for("https://example.org").as_deref(),
            Some("open-sesame")
        );
        assert_eq!(key_for("https://example.com"), None);
    }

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
