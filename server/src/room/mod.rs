//! A room, as a pure state machine: `(now, event)` goes in; what to send and store comes out, and
//! [`Room::next_wake`] says when time alone will change something.

mod commands;
mod daily;
mod event;
mod members;
mod public;
mod racing;
mod restart;
mod series;
mod starting;

use std::collections::HashMap;

use rand::rngs::StdRng;
use wingbeat_shared::{
    Millis, PlayerId,
    wire::{RaceNumber, Refusal, Results, RoomState, SeriesTable, ServerMessage, Settings},
};

pub use self::{
    daily::DailyCourse,
    event::{Effect, Event, Link, RaceRecord, RunRecord},
    restart::KeptRoom,
};
use self::{
    members::{Member, Visitor},
    racing::{Keep, Racing},
};

/// How long a new room waits for its founder.
const UNENTERED_MS: u64 = 60_000;

enum Stage {
    Lobby,
    /// From the countdown on.
    Racing(Racing),
    Results(Racing, Results),
}

pub struct Room {
    /// Seeds must not be guessable, so this is a cryptographic generator.
    rng: StdRng,
    /// As last told to the members.
    state: RoomState,
    settings: Settings,
    stage: Stage,
    races: RaceNumber,
    series: SeriesTable,
    members: Vec<Member>,
    /// Everyone who has been here, present or not.
    visitors: HashMap<PlayerId, Visitor>,
    arrivals: u32,
    /// Since when someone has been ready.
    wished: Option<Millis>,
    /// Ready players cannot force a start before this.
    held_until: Millis,
    /// An empty room is kept until this, for those who lost their connection.
    kept_until: Millis,
    /// The server is about to stop.
    winding_down: bool,
    effects: Vec<Effect>,
}

impl Room {
    pub fn new(now: Millis, settings: Settings, rng: StdRng) -> Self {
        Self {
            rng,
            state: RoomState {
                settings,
                ..RoomState::default()
            },
            settings,
            stage: Stage::Lobby,
            races: RaceNumber(0),
            series: SeriesTable::default(),
            members: Vec::new(),
            visitors: HashMap::new(),
            arrivals: 0,
            wished: None,
            held_until: now,
            kept_until: now + UNENTERED_MS,
            winding_down: false,
            effects: Vec::new(),
        }
    }

    pub fn handle(&mut self, now: Millis, event: Event) -> Vec<Effect> {
        let is_input = matches!(event, Event::Flap(..) | Event::Seal(..));
        match event {
            Event::Join {
                link,
                player,
                request,
                invitation,
            } => {
                if let Err(refusal) = self.join(now, link, player, request, invitation) {
                    self.effects.push(Effect::Close(link, refusal));
                }
            }
            Event::Dropped(link) => self.drop_link(now, link),
            Event::Flap(link, number, tick) => self.flap(now, link, number, tick),
            Event::Seal(link, number, tick) => self.seal(now, link, number, tick),
            Event::Command(link, command) => {
                if let Err(refused) = self.command(now, link, command) {
                    self.send(link, ServerMessage::Refused(refused));
                }
            }
            Event::Daily(link, daily) => {
                if let Err(refusal) = self.try_daily(now, link, daily) {
                    self.send(link, ServerMessage::Refused(refusal.into()));
                }
            }
            Event::Renamed(player) => self.change(player.id, |it| it.profile.name = player.name),
            Event::Deleted(player) => self.remove(player, Refusal::Deleted),
            Event::Banned(player) => self.remove(player, Refusal::Banned),
            Event::WindDown => self.wind_down(),
            Event::Save(player, number, state) => self.report_save(player, number, state),
            Event::EndRace => self.abandon_race(now),
            Event::Wake => {
                self.expire_members(now);
                self.advance_race(now);
                self.report_slow_saves(now);
            }
        }
        self.relay_news();
        // A flap in mid-race, by far the most common event, changes nothing else.
        if self.end_race_if_over(now, Keep::All) || !is_input {
            self.start_if_due(now);
            self.publish_state(now);
        }
        std::mem::take(&mut self.effects)
    }

    /// When to send [`Event::Wake`], unless another event comes first.
    pub fn next_wake(&self, now: Millis) -> Option<Millis> {
        let members = self
            .members
            .iter()
            .filter_map(|member| member.next_wake(now));
        let own = match &self.stage {
            Stage::Racing(racing) => Some(racing.next_wake()),
            _ if self.is_empty() => Some(self.kept_until),
            _ => self.state.auto_start,
        };
        members.chain(own).min()
    }

    /// Whether the room can be forgotten.
    pub fn is_finished(&self, now: Millis) -> bool {
        self.is_empty() && !self.is_racing() && now >= self.kept_until
    }

    pub fn is_racing(&self) -> bool {
        matches!(self.stage, Stage::Racing(_))
    }

    /// How many people are connected.
    pub fn people(&self) -> usize {
        self.members.iter().filter_map(Member::link).count()
    }

    fn is_empty(&self) -> bool {
        self.members.iter().all(Member::is_bot)
    }

    fn current_state(&self, now: Millis) -> RoomState {
        RoomState {
            host: self.host(now),
            settings: self.settings,
            auto_start: self.auto_start(),
        }
    }

    fn publish_state(&mut self, now: Millis) {
        let state = self.current_state(now);
        if state != self.state {
            self.state = state;
            self.broadcast(ServerMessage::State(state));
        }
    }

    fn send(&mut self, link: Link, message: ServerMessage) {
        self.effects.push(Effect::Send(vec![link], message));
    }

    fn broadcast(&mut self, message: ServerMessage) {
        self.broadcast_but(None, message);
    }

    fn broadcast_but(&mut self, player: Option<PlayerId>, message: ServerMessage) {
        let others = self
            .members
            .iter()
            .filter(|member| Some(member.id()) != player);
        let links = others.filter_map(Member::link).collect();
        self.effects.push(Effect::Send(links, message));
    }
}
