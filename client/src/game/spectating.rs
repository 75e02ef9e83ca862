//! Which bird the camera follows: your own while it flies, then the one you choose, or the leader.

use wingbeat_shared::race::Seat;

use crate::netplay::RaceView;

/// The camera stays this many ticks with a bird whose flight has ended.
const LINGER: f64 = 100.0;
/// It turns to a new leader no more often than this, so that a close race does not flicker.
const PATIENCE: f64 = 180.0;

#[derive(Debug, Default)]
pub(super) struct Spectating {
    followed: Option<Seat>,
    chosen: bool,
    since: f64,
}

impl Spectating {
    pub fn seat(&self, race: &RaceView) -> Option<Seat> {
        self.followed.filter(|seat| seat.index() < race.birds.len())
    }

    pub fn choose(&mut self, seat: Seat) {
        (self.followed, self.chosen) = (Some(seat), true);
    }

    pub fn update(&mut self, race: &RaceView) {
        let Some(seat) = self.seat(race).filter(|_| !race.is_flying()) else {
            self.followed = race.own_seat().or(Some(Seat(0)));
            return;
        };
        let pose = &race.birds[seat.index()].pose;
        let moves_on = match pose.flight.is_over() {
            true => pose.time - f64::from(pose.flight.tick.0) > LINGER,
            false => !self.chosen && race.time() - self.since > PATIENCE,
        };
        if moves_on && race.results.is_none() {
            let in_flight =
                Seat::number(&race.birds).filter(|(_, bird)| !bird.pose.flight.is_over());
            let leader = in_flight.min_by_key(|(other, bird)| {
                (bird.profile.bot.is_some(), bird.place, *other != seat)
            });
            if let Some((leader, _)) = leader {
                *self = Self {
                    followed: Some(leader),
                    chosen: false,
                    since: race.time(),
                };
            }
        }
    }
}
