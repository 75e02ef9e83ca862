//! The commands about players and runs. Names are printed quoted and escaped.

use std::path::Path;

use anyhow::{Context, ensure};
use clap::Subcommand;
use wingbeat_shared::{PlayerId, RunId};

use crate::{
    name::Name,
    store::{Account, Check, Store},
};

const MOST_FOUND: usize = 100;

#[derive(Subcommand)]
pub enum PlayerCommand {
    /// List players, banned ones included
    Find {
        /// The beginning of any word of a name, or an id
        name: String,
    },
    /// Give a player another name
    Rename {
        id: PlayerId,
        #[arg(value_parser = Name::parse)]
        name: Name,
    },
    /// Shut a player out, and hide their profile, entries and runs
    Ban { id: PlayerId },
    /// Let a player back in, with all that they had
    Unban { id: PlayerId },
}

#[derive(Subcommand)]
pub enum RunCommand {
    /// Take a run off the boards, the pages and the API
    Hide { id: RunId },
    /// Bring a hidden run back
    Restore { id: RunId },
}

impl PlayerCommand {
    pub async fn run(self, data: &Path) -> anyhow::Result<()> {
        with_store(data, async |store| {
            let id = match self {
                Self::Find { name } => return find(store, &name).await,
                Self::Rename { id, name } => store.impose_name(id, &name).await.map(|()| id),
                Self::Ban { id } => store.set_banned(id, true).await.map(|()| id),
                Self::Unban { id } => store.set_banned(id, false).await.map(|()| id),
            }?;
            let account = store.account(id).await?;
            print(&account.with_context(|| format!("there is no player {id}"))?);
            Ok(())
        })
        .await
    }
}

impl RunCommand {
    pub async fn run(self, data: &Path) -> anyhow::Result<()> {
        let (id, hidden, done) = match self {
            Self::Hide { id } => (id, true, "hidden"),
            Self::Restore { id } => (id, false, "restored"),
        };
        with_store(data, async |store| {
            let run = store.set_hidden(id, hidden).await?;
            let run = run.with_context(|| format!("there is no run {id}"))?;
            println!(
                "{id}  {} by {:?}  {done}",
                run.setting.mode, run.player.name
            );
            Ok(())
        })
        .await
    }
}

async fn with_store(
    data: &Path,
    work: impl AsyncFnOnce(&Store) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let store = Store::open_existing(data, Check::Quick).await?;
    let done = work(&store).await;
    store.close().await;
    done
}

async fn find(store: &Store, typed: &str) -> anyhow::Result<()> {
    let mut found = store.accounts_named(typed, MOST_FOUND + 1).await?;
    if let Ok(id) = typed.parse() {
        found.extend(store.account(id).await?);
    }
    ensure!(!found.is_empty(), "no player matches {typed:?}");
    found.iter().take(MOST_FOUND).for_each(print);
    if found.len() > MOST_FOUND {
        eprintln!("These are the first {MOST_FOUND}. Give more of the name.");
    }
    Ok(())
}

fn print(
    Account {
        player,
        runs,
        banned,
    }: &Account,
) {
    let state = if *banned { "  banned" } else { "" };
    println!("{}  {:?}  runs: {runs}{state}", player.id, player.name);
}
