//! A room under players who do anything. It must keep time, store only runs that verify, and go
//! away once they have left.
#![no_main]

use libfuzzer_sys::{
    arbitrary::{Result, Unstructured},
    fuzz_target,
};
use rand::{SeedableRng, rngs::StdRng};
use wingbeat_fuzz::{frame, invitation, number};
use wingbeat_server::{
    name::Name,
    room::{DailyCourse, Effect, Event, Link, Room},
};
use wingbeat_shared::{
    Course, Millis, Mode, PlayerId, Seed, Tick,
    board::Player,
    custom::{Custom, Dial},
    pilot::{Level, Pilot, Skill},
    replay::Replay,
    wire::{
        ClientMessage, Command, RaceState, SaveState, SeatRequest, Series, ServerMessage, Settings,
    },
};

const PLAYERS: usize = 4;
/// More would only make each case slower.
const BOTS: u32 = 2;

fuzz_target!(|bytes: &[u8]| {
    let mut party = Party {
        room: Room::new(Millis(0), Settings::default(), StdRng::seed_from_u64(0)),
        now: Millis(0),
        links: [Link(0); PLAYERS],
        joins: 0,
        bots: 0,
        race: None,
    };
    let mut data = Unstructured::new(bytes);
    while !data.is_empty() && party.act(&mut data).is_ok() {}

    for link in party.links {
        party.handle(Event::Dropped(link));
    }
    party.wait(15 * 60_000);
    assert!(party.room.is_finished(party.now), "the room is stuck");
});

struct Party {
    room: Room,
    now: Millis,
    /// Each player's latest socket that the room accepted.
    links: [Link; PLAYERS],
    joins: u64,
    bots: u32,
    race: Option<Box<RaceState>>,
}

impl Party {
    fn act(&mut self, data: &mut Unstructured) -> Result<()> {
        let who = data.choose_index(PLAYERS)?;
        let (link, id) = (self.links[who], PlayerId(who as u64));
        let race = self.race.as_ref();
        let (race, tick) = race.map_or(Default::default(), |it| {
            (it.number, self.now.tick(it.start))
        });
        let near = |data: &mut Unstructured| Ok(tick - 200 + number(data)? as u32);
        match data.int_in_range(0..=9)? {
            0 => self.join(who, data)?,
            1 => self.wait(u64::from(number(data)? as u16)),
            2 => self.handle(Event::Flap(link, race, near(data)?)),
            3 => self.handle(Event::Seal(link, race, near(data)?)),
            4 | 5 => self.command(link, command(data)?),
            6 => self.fly(link, tick + 20 * u32::from(data.arbitrary::<u8>()?)),
            7 => self.handle(Event::Dropped(link)),
            8 => self.handle(match data.int_in_range(0..=3)? {
                0 => Event::Deleted(id),
                1 => Event::Save(id, race, SaveState::Dropped),
                2 => Event::Daily(
                    link,
                    DailyCourse {
                        date: Default::default(),
                        seed: Seed(0),
                        ghosts: Vec::new(),
                    },
                ),
                _ => Event::EndRace,
            }),
            _ => match ClientMessage::decode(frame(data)?) {
                Ok(ClientMessage::Flap(race, tick)) => self.handle(Event::Flap(link, race, tick)),
                Ok(ClientMessage::Seal(race, tick)) => self.handle(Event::Seal(link, race, tick)),
                Ok(ClientMessage::Room(command)) => self.command(link, command),
                Ok(ClientMessage::Rename(typed)) => {
                    if let Ok(name) = Name::parse(&typed) {
                        let name = name.into();
                        self.handle(Event::Renamed(Player { id, name }));
                    }
                }
                _ => {}
            },
        }
        Ok(())
    }

    fn join(&mut self, who: usize, data: &mut Unstructured) -> Result<()> {
        self.joins += 1;
        let flags: u8 = data.arbitrary()?;
        self.handle(Event::Join {
            link: Link(self.joins * PLAYERS as u64 + who as u64),
            player: Player {
                id: PlayerId(who as u64),
                name: String::new(),
            },
            request: SeatRequest {
                tab: (flags & 1).into(),
                resume: flags & 2 != 0,
                watch: flags & 4 != 0,
                colour: None,
            },
            invitation: invitation(),
        });
        Ok(())
    }

    fn command(&mut self, link: Link, command: Command) {
        self.bots += u32::from(matches!(command, Command::AddBot(_)));
        if self.bots <= BOTS || !matches!(command, Command::AddBot(_)) {
            self.handle(Event::Command(link, command));
        }
    }

    /// Flies well and on time until a tick, as random inputs never would.
    fn fly(&mut self, link: Link, until: Tick) {
        let Some(race) = self.race.clone() else {
            return;
        };
        let course = Course::new(race.rules, race.seed);
        let (_, inputs) = Pilot::new(Skill::STEADY, 0).fly(&course, until);
        for &tick in inputs.iter() {
            self.wait(tick.time(race.start).since(self.now));
            self.handle(Event::Flap(link, race.number, tick));
        }
    }

    fn wait(&mut self, millis: u64) {
        let until = self.now + millis;
        while let Some(wake) = self.room.next_wake(self.now).filter(|wake| *wake <= until)
            && !self.room.is_finished(self.now)
        {
            self.now = self.now.max(wake);
            self.handle(Event::Wake);
            let spins = self
                .room
                .next_wake(self.now)
                .is_some_and(|next| next <= self.now);
            assert!(!spins || self.room.is_finished(self.now), "the timer spins");
        }
        self.now = until;
    }

    fn handle(&mut self, event: Event) {
        for effect in self.room.handle(self.now, event) {
            match effect {
                Effect::Send(_, ServerMessage::Race(race)) => self.race = Some(race),
                Effect::Send(links, ServerMessage::Joined { .. }) => {
                    self.links[links[0].0 as usize % PLAYERS] = links[0];
                }
                Effect::Store(_, record) => {
                    for run in record.runs {
                        assert!(run.player.0 < PLAYERS as u64, "a bot's run is stored");
                        let replay = Replay {
                            rules: record.course.rules,
                            seed: record.course.seed,
                            inputs: run.inputs,
                            result: run.outcome,
                        };
                        replay.verify().unwrap();
                    }
                }
                _ => {}
            }
        }
    }
}

fn command(data: &mut Unstructured) -> Result<Command> {
    Ok(match data.int_in_range(0..=9)? {
        0 => Command::Start,
        1 => Command::Ready(data.arbitrary()?),
        2 => Command::Watch(data.arbitrary()?),
        3 => Command::Leave,
        4 => Command::Wait,
        5 => Command::Lobby,
        6 => Command::CallTime,
        7 => Command::AddBot(*data.choose(&Level::ALL)?),
        8 => Command::Kick(PlayerId(data.choose_index(PLAYERS)? as u64)),
        _ => Command::Settings(Settings {
            mode: *data.choose(&Mode::CHOSEN)?,
            series: *data.choose(&Series::ALL)?,
            locked: data.arbitrary()?,
            public: data.arbitrary()?,
            custom: Custom::default().with(*data.choose(&Dial::ALL)?, number(data)? as i32),
        }),
    })
}
