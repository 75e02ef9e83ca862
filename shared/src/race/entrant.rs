//! One bird in a race: its accepted inputs, and its flight as far as nothing can change it.

use super::{News, Seat};
use crate::{Course, Flight, Inputs, Phase, Tick, inputs::InputError, pilot::Pilot};

#[derive(Debug)]
pub(super) struct Entrant {
    seat: Seat,
    pub inputs: Inputs,
    /// No input before this tick can be added.
    pub settled: Tick,
    /// Flown up to `settled`, or until it stopped.
    pub flight: Flight,
    bot: Option<Bot>,
}

#[derive(Debug)]
struct Bot {
    pilot: Pilot,
    next_flap: Option<Tick>,
}

impl Entrant {
    pub fn new(course: &Course, seat: Seat, pilot: Option<Pilot>) -> Self {
        let (flight, inputs) = (Flight::new(course), Inputs::default());
        let bot = pilot.map(|mut pilot| Bot {
            next_flap: pilot.next_flap(course, &flight, &inputs),
            pilot,
        });
        Self {
            seat,
            inputs,
            settled: Tick(0),
            flight,
            bot,
        }
    }

    pub fn is_bot(&self) -> bool {
        self.bot.is_some()
    }

    /// Whether the flight can still change.
    pub fn is_open(&self) -> bool {
        !self.flight.is_over() && self.settled < Tick::NEVER
    }

    /// The tick at which it crashed out, finished, or came to rest after its player left.
    pub fn stopped(&self) -> Option<Tick> {
        (!self.is_open()).then_some(self.flight.tick)
    }

    pub fn flap(
        &mut self,
        course: &Course,
        tick: Tick,
        news: &mut Vec<News>,
    ) -> Result<(), InputError> {
        self.fly_to(course, tick, news);
        if self.flight.is_over() {
            return Err(InputError::FlightOver);
        }
        self.inputs.push(tick)?;
        news.push(News::Flap(self.seat, tick));
        self.fly_to(course, tick + 1, news);
        Ok(())
    }

    /// Closes the ticks before `to`. A bot first makes the inputs that it plans for them.
    pub fn settle(&mut self, course: &Course, to: Tick, news: &mut Vec<News>) {
        while let Some(tick) = self.bot.as_ref().and_then(|bot| bot.next_flap)
            && tick < to
            && self.flap(course, tick, news).is_ok()
            && let Some(bot) = &mut self.bot
        {
            bot.next_flap = bot.pilot.next_flap(course, &self.flight, &self.inputs);
        }
        self.fly_to(course, to, news);
    }

    pub fn retire(&mut self, course: &Course, news: &mut Vec<News>) {
        while matches!(self.flight.phase, Phase::Gliding | Phase::Flying) {
            self.flight.step(course, false);
        }
        self.settled = Tick::NEVER;
        if let Some(bot) = &mut self.bot {
            bot.next_flap = None;
        }
        news.push(News::Settled(self.seat, self.settled));
    }

    fn fly_to(&mut self, course: &Course, to: Tick, news: &mut Vec<News>) {
        if to <= self.settled || !self.is_open() {
            return;
        }
        let crashes = self.flight.crashes;
        self.flight.advance(course, &self.inputs, to);
        self.settled = to;
        if self.flight.crashes > crashes || self.flight.is_over() {
            news.push(News::Settled(self.seat, to));
        }
    }
}
