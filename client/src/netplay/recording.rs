//! A flight that has already been flown, a ghost or a replay, to be looked at at any moment.

use wingbeat_shared::{Course, Flight, Inputs, Tick, rules::BOOST_ONE};

use super::Pose;

/// Any moment is at most this many steps from a kept flight, so seeking costs no more than playing.
const KEPT_EVERY: u32 = 120;

#[derive(Debug)]
pub(super) struct Recording {
    kept: Vec<Flight>,
    pub last: Flight,
}

impl Recording {
    pub fn new(course: &Course, inputs: &Inputs, end: Tick) -> Self {
        let (mut kept, mut last) = (Vec::new(), Flight::new(course));
        loop {
            kept.push(last.clone());
            last.advance(course, inputs, (last.tick + KEPT_EVERY).min(end));
            if last.is_over() || last.tick >= end {
                return Self { kept, last };
            }
        }
    }

    pub fn flight_at(&self, course: &Course, inputs: &Inputs, time: f64) -> Flight {
        let tick = Tick(time as u32).min(self.last.tick);
        let mut flight =
            self.kept[((tick.0 / KEPT_EVERY) as usize).min(self.kept.len() - 1)].clone();
        flight.advance(course, inputs, tick);
        flight
    }

    pub fn pose_at(&self, course: &Course, inputs: &Inputs, time: f64) -> Pose {
        let flight = self.flight_at(course, inputs, time);
        let time = if flight.is_over() {
            time
        } else {
            time.min(self.last.tick.0.into())
        };
        Pose::of(course, &flight, inputs, time)
    }

    /// How many ticks `other`, which has just cleared a gate, is behind this flight at that gate.
    pub fn lead_over(&self, course: &Course, inputs: &Inputs, other: &Flight) -> Option<f64> {
        let before = self.kept.partition_point(|kept| kept.gates < other.gates);
        let mut flight = self.kept[before.checked_sub(1)?].clone();
        while flight.gates < other.gates {
            if flight.tick >= self.last.tick {
                return None;
            }
            flight.advance(course, inputs, flight.tick + 1);
        }
        // Neither is exactly at the gate's edge, so each is taken back to it at its own speed.
        let edge = course.gate(other.gates - 1)?.right + course.rules.bird.radius;
        let cleared = |flight: &Flight| {
            let speed = f64::from(course.rules.bird.speed) * f64::from(BOOST_ONE + flight.boost)
                / f64::from(BOOST_ONE);
            f64::from(flight.tick.0) - f64::from(flight.x() - edge) / speed
        };
        Some(cleared(other) - cleared(&flight))
    }
}
