//! All that the screens show, and how it changes with time and the server's news.

mod act;
mod intent;
mod preferences;
mod spectating;

use std::rc::Rc;

use qrcode::{EcLevel, QrCode};
use wingbeat_shared::{
    Millis, RoomCode, Seed, Token,
    board::Board,
    wire::{ClientMessage, Refusal},
};

use self::spectating::Spectating;
pub use self::{
    intent::{Intent, Menu},
    preferences::Preferences,
};
use crate::{
    netplay::{Config, Netplay, Notice, RaceView, Status},
    platform::{Launch, Platform, Slot},
    scene::Subject,
    sound::Cue,
};

const TOAST_MS: u64 = 3500;
/// The last crash or finish is seen before the results cover it.
const RESULTS_AFTER_MS: u64 = 1300;
/// The results' buttons wait this long for the flapping to stop, but no longer than the second.
const STILLNESS_MS: (u64, u64) = (700, 2500);

pub struct Game {
    pub platform: Platform,
    pub netplay: Netplay,
    pub preferences: Preferences,
    pub now: Millis,
    /// Those that are open, the top one last.
    pub menus: Vec<Menu>,
    pub typed: String,
    /// What is wrong with what was typed.
    pub complaint: Option<String>,
    pub toast: Option<(String, Millis)>,
    pub board: Option<Board>,
    /// The page of the list on screen.
    pub leaf: usize,
    /// The player's choice between a race's results and its series' table.
    pub shows_series: Option<bool>,
    /// A room has been asked for, and the server has yet to name one.
    pub seeking: bool,
    pub token: Option<Token>,
    pub qr: Option<(String, Rc<QrCode>)>,
    pub cues: Vec<Cue>,
    /// A key from another device that the server has yet to accept.
    signing_in: bool,
    /// From the command line, until the server knows it.
    wanted_name: Option<String>,
    /// The race that was last on screen, and what has been seen of it.
    seen: Option<Seen>,
    last_press: Millis,
    room: Option<RoomCode>,
}

struct Seen {
    seed: Seed,
    count: Option<u64>,
    results_from: Option<Millis>,
    spectating: Spectating,
}

impl Game {
    pub fn new(platform: Platform, launch: Launch) -> Self {
        let now = platform.now();
        let preferences = Preferences::load(&platform);
        let token = platform.load(Slot::Token).map(Token);
        let code = launch.code.as_deref().map(str::parse::<RoomCode>);
        let config = config(&platform, &preferences, token.clone(), launch.name.clone());
        let mut game = Self {
            netplay: Netplay::new(now, config, code.clone().and_then(Result::ok), launch.watch),
            menus: Vec::new(),
            typed: String::new(),
            complaint: None,
            toast: None,
            board: None,
            leaf: 0,
            shows_series: None,
            seeking: false,
            qr: None,
            cues: Vec::new(),
            signing_in: false,
            wanted_name: launch.name.filter(|_| token.is_some()),
            seen: None,
            last_press: Millis(0),
            room: None,
            platform,
            preferences,
            token,
            now,
        };
        if let Some(Err(why)) = code {
            game.open(Menu::Join);
            (game.typed, game.complaint) = (launch.code.unwrap_or_default(), Some(why.to_string()));
        }
        game
    }

    pub fn flap(&mut self) {
        if self.netplay.flap(self.now) {
            self.cues.push(Cue::Flap);
        }
        if !self.results_are_armed() {
            self.last_press = self.now;
        }
    }

    pub fn update(&mut self) {
        self.netplay.update(self.now);
        while let Some(notice) = self.netplay.poll_notice() {
            self.take_notice(notice);
        }
        self.follow_connection();
        while let Some(action) = self.netplay.poll_action() {
            self.platform.perform(action);
        }
        self.netplay.animate();
        self.follow_room();
        self.follow_race();
        self.toast.take_if(|(_, until)| *until <= self.now);
    }

    /// The race, for as long as it and not its results fills the screen.
    pub fn live_race(&self) -> Option<&RaceView> {
        self.netplay
            .race()
            .filter(|_| self.results_from().is_none_or(|from| self.now < from))
    }

    pub fn subject(&self) -> Option<Subject<'_>> {
        let race = self.live_race()?;
        Some((race, self.seen.as_ref()?.spectating.seat(race)?))
    }

    /// Whether a press on the results is meant for them, and is no late flap.
    pub fn results_are_armed(&self) -> bool {
        self.results_from().is_some_and(|from| {
            self.now >= (from.max(self.last_press) + STILLNESS_MS.0).min(from + STILLNESS_MS.1)
        })
    }

    /// Seconds that are left of the countdown, rounded up.
    pub fn count(&self) -> Option<u64> {
        Some(
            self.netplay
                .race()?
                .start
                .since(self.netplay.server_time(self.now))
                .div_ceil(1000),
        )
    }

    pub fn is_calm(&self) -> bool {
        self.preferences
            .calm
            .unwrap_or(self.platform.prefers_calm())
    }

    fn results_from(&self) -> Option<Millis> {
        self.seen.as_ref()?.results_from
    }

    fn say(&mut self, words: impl Into<String>) {
        self.toast = Some((words.into(), self.now + TOAST_MS));
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Identified(token) => {
                if self.token.as_ref() != Some(&token) {
                    self.store(Slot::Token, &token.0);
                    self.token = Some(token);
                }
                if std::mem::take(&mut self.signing_in) {
                    self.menus.clear();
                    self.say("Welcome back!");
                }
                let current = self.netplay.player().map(|player| player.name.clone());
                if let Some(name) = self
                    .wanted_name
                    .take()
                    .filter(|name| Some(name) != current.as_ref())
                {
                    self.netplay.request(ClientMessage::Rename(name));
                }
            }
            Notice::Renamed => _ = self.menus.pop_if(|menu| *menu == Menu::Name),
            Notice::Board(board) => self.board = Some(board),
            Notice::Refused(refused) if self.menus.last() == Some(&Menu::Name) => {
                self.complaint = Some(refused.message)
            }
            Notice::Refused(refused) => {
                self.seeking = false;
                self.say(refused.message);
            }
            Notice::FlapLost => {
                self.say("Your connection stalled, and some flaps came too late to count.")
            }
            _ => {}
        }
    }

    fn follow_connection(&mut self) {
        match self.netplay.status(self.now) {
            Status::Stopped(refused) if self.signing_in => {
                self.complaint = Some(refused.message.clone());
                self.signing_in = false;
                self.reconnect_as(self.token.clone(), None, false);
            }
            Status::Stopped(refused) => {
                self.seeking = false;
                if refused.reason == Refusal::Deleted && self.token.take().is_some() {
                    self.store(Slot::Token, "");
                }
            }
            // The request may have been lost with the socket.
            Status::Connecting { failures } if failures > 0 => self.seeking = false,
            _ => self.seeking &= self.netplay.code().is_none(),
        }
    }

    fn follow_room(&mut self) {
        let room = self.netplay.room();
        let watching = room.and_then(|room| room.me()).map(|me| me.watching);
        self.platform.remember_room(self.netplay.code(), watching);
        let code = room.map(|room| room.code);
        if std::mem::replace(&mut self.room, code) != code {
            self.menus.clear();
            self.leaf = 0;
        }
        let url = room.map(|room| &room.invitation.url);
        if self.qr.as_ref().map(|(of, _)| of) != url {
            self.qr = url.and_then(|url| {
                Some((
                    url.clone(),
                    QrCode::with_error_correction_level(url, EcLevel::L)
                        .ok()?
                        .into(),
                ))
            });
        }
    }

    fn follow_race(&mut self) {
        let count = self.count();
        let Some(race) = self.netplay.race() else {
            return self.seen = None;
        };
        let seed = race.course.seed;
        let seen = match &mut self.seen {
            Some(seen) if seen.seed == seed => seen,
            seen => {
                self.menus.clear();
                (self.leaf, self.shows_series) = (0, None);
                let results_from = race.results.is_some().then_some(self.now);
                seen.insert(Seen {
                    seed,
                    count: None,
                    results_from,
                    spectating: Spectating::default(),
                })
            }
        };
        match (std::mem::replace(&mut seen.count, count), count) {
            (Some(1), Some(0)) => self.cues.push(Cue::Go),
            (before, Some(1..=3)) if before != count => self.cues.push(Cue::Count),
            _ => {}
        }
        if race.results.is_some() {
            seen.results_from.get_or_insert(self.now + RESULTS_AFTER_MS);
        }
        seen.spectating.update(race);
    }

    fn reconnect_as(&mut self, token: Option<Token>, room: Option<RoomCode>, watch: bool) {
        let config = config(&self.platform, &self.preferences, token, None);
        self.netplay = Netplay::new(self.now, config, room, watch);
    }

    fn store(&mut self, slot: Slot, text: &str) {
        if let Err(cause) = self.platform.store(slot, text) {
            self.say(format!("This device cannot remember you: {cause}"));
        }
    }
}

fn config(
    platform: &Platform,
    preferences: &Preferences,
    token: Option<Token>,
    name: Option<String>,
) -> Config {
    Config {
        token,
        name,
        tab: platform.tab(),
        colour: preferences.colour,
    }
}
