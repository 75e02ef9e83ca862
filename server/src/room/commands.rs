//! What members and the host can ask of a room.

use std::fmt::Display;

use wingbeat_shared::{
    Millis, Mode, PlayerId,
    wire::{Command, Refusal, Refused, SeriesTable, ServerMessage, Settings},
};

use super::{Link, Room, Stage};

impl Room {
    pub(super) fn command(
        &mut self,
        now: Millis,
        link: Link,
        command: Command,
    ) -> Result<(), Refused> {
        let Some(id) = self.player_at(link) else {
            return Ok(());
        };
        match command {
            Command::Ready(ready) => self.change(id, |member| member.ready = ready),
            Command::Colour(colour) => self.change(id, |member| member.profile.colour = colour),
            Command::Watch(watching) => self.set_watching(id, watching)?,
            Command::Leave => self.remove(id, Refusal::Left),
            _ if self.host(now) != Some(id) => return Err(Refusal::NotHost.into()),
            Command::CallTime => self.call_time(now)?,
            Command::Kick(other) => self.kick(id, other)?,
            Command::Settings(settings) => self.configure(now, settings)?,
            _ if self.is_racing() => return Err(Refusal::NotNow.into()),
            Command::Start => self.start(now)?,
            Command::Wait => self.wait(now),
            Command::AddBot(level) => {
                self.add_bot(level)?;
                self.hold_start(now);
            }
            Command::Lobby => {
                self.stage = Stage::Lobby;
                self.broadcast(ServerMessage::Lobby);
                self.hold_start(now);
            }
        }
        Ok(())
    }

    fn set_watching(&mut self, id: PlayerId, watching: bool) -> Result<(), Refusal> {
        if self
            .member(id)
            .is_some_and(|member| member.watching != watching)
        {
            self.has_space(watching)?;
            self.change(id, |member| {
                (member.watching, member.ready) = (watching, false)
            });
            self.retire(id);
        }
        Ok(())
    }

    fn kick(&mut self, host: PlayerId, other: PlayerId) -> Result<(), Refusal> {
        if other == host {
            return Err(Refusal::NotNow);
        }
        if let Some(visitor) = self.visitors.get_mut(&other) {
            visitor.kicked = true;
        }
        self.remove(other, Refusal::Kicked);
        Ok(())
    }

    fn configure(&mut self, now: Millis, settings: Settings) -> Result<(), Refused> {
        if !Mode::CHOSEN.contains(&settings.mode) {
            let mode = settings.mode;
            return Err(bad_settings(format!(
                "mode is {mode}, which a room cannot choose"
            )));
        }
        settings.custom.check().map_err(bad_settings)?;
        if settings.series != self.settings.series {
            if self.is_racing() {
                return Err(Refusal::NotNow.into());
            }
            self.series = SeriesTable::default();
        }
        self.settings = settings;
        self.hold_start(now);
        Ok(())
    }
}

fn bad_settings(why: impl Display) -> Refused {
    Refused {
        reason: Refusal::BadSettings,
        message: format!("Those settings cannot be flown: {why}."),
    }
}
