//! The player's own bird: flown here at once, with the same rules that the server will apply.

use wingbeat_shared::{Course, Flight, Inputs, Phase, Tick, race::Seat};

/// Once the end of a race is in sight, a resting bird says this often that it is still resting.
const SEAL_EVERY: u32 = 30;
/// A bird in the air comes down well within this many ticks of its last flap.
const LOOK_AHEAD: u32 = 240;

#[derive(Debug)]
pub(super) struct Own {
    pub seat: Seat,
    pub flight: Flight,
    /// The flight's tick and crashes when the server was last told "no more inputs".
    sealed: (Tick, u32),
}

impl Own {
    pub fn new(course: &Course, seat: Seat) -> Self {
        Self {
            seat,
            flight: Flight::new(course),
            sealed: (Tick(0), 0),
        }
    }

    /// Adds an input at `wanted`, or up to three ticks later if it comes too soon after the last.
    pub fn flap(
        &mut self,
        course: &Course,
        inputs: &mut Inputs,
        wanted: Tick,
        end: Tick,
    ) -> Option<Tick> {
        let wanted = wanted.max(self.flight.tick);
        if inputs.last().is_some_and(|last| *last > wanted) {
            return None;
        }
        let tick = wanted.max(inputs.earliest_next());
        let mut then = self.flight.clone();
        then.advance(course, inputs, tick.min(end));
        (tick < end && then.can_flap() && inputs.push(tick).is_ok()).then_some(tick)
    }

    pub fn fly_again(&mut self, course: &Course, inputs: &Inputs, to: Tick) {
        self.flight = Flight::flown(course, inputs, to);
        self.sealed = (Tick(0), 0);
    }

    /// The next tick at which others would be kept waiting without a word from this bird: a crash,
    /// the finish or the race's cutoff.
    pub fn next_seal(&self, course: &Course, inputs: &Inputs, cutoff: Tick) -> Option<Tick> {
        let (sealed, crashes) = self.sealed;
        let mut ahead = self.flight.clone();
        if ahead.is_over() || ahead.tick >= cutoff {
            return (sealed < ahead.tick).then_some(ahead.tick);
        }
        let horizon = (ahead.tick + LOOK_AHEAD).min(cutoff);
        while ahead.crashes == crashes && !ahead.is_over() && ahead.tick < horizon {
            ahead.advance(course, inputs, ahead.tick + 1);
        }
        if ahead.crashes != crashes || ahead.is_over() {
            return Some(ahead.tick);
        }
        let ending = cutoff.0 < course.rules.time_limit
            && matches!(self.flight.phase, Phase::Perched { .. });
        Some(if ending {
            (sealed + SEAL_EVERY).min(cutoff)
        } else {
            cutoff
        })
    }

    pub fn seal(&mut self) -> Tick {
        self.sealed = (self.flight.tick, self.flight.crashes);
        self.flight.tick
    }
}
