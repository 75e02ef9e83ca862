//! The server's clock, as seen from here.
//!
//! A pong was stamped between its ping's leaving and its own arrival, which bounds the offset between
//! the clocks from both sides, however lopsided the delays. Recent pongs together narrow the bounds.

use std::collections::VecDeque;

use wingbeat_shared::Millis;

const SAMPLES: usize = 16;
/// The estimate is never further ahead of the server than this, so no input is refused as early.
const MOST_AHEAD_MS: i64 = 350;
/// In flight, an error up to this is worked off at one part in [`SLEW`], which nobody feels.
const MOST_SLEWED_MS: i64 = 400;
const SLEW: i64 = 25;

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// The least and the greatest offset that each pong allows, newest first.
    bounds: VecDeque<(i64, i64)>,
    /// The offset moves from the first towards the second, starting at `since`.
    offset: (i64, i64),
    since: Millis,
}

impl Clock {
    pub fn server_time(&self, now: Millis) -> Millis {
        Millis(now.0.saturating_add_signed(self.offset_at(now)))
    }

    pub fn measure(&mut self, sent: Millis, server_time: Millis, now: Millis, flying: bool) {
        let offset = |local: Millis| (server_time.0 as i64).saturating_sub(local.0 as i64);
        self.bounds
            .push_front((offset(now), offset(sent.min(now)).saturating_add(1)));
        self.bounds.truncate(SAMPLES);

        let (mut low, mut high) = (i64::MIN, i64::MAX);
        // Older pongs that contradict newer ones are from before a drift or a jump.
        let agreeing = self.bounds.iter().take_while(|bound| {
            let narrowed = (low.max(bound.0), high.min(bound.1));
            let agrees = narrowed.0 <= narrowed.1;
            if agrees {
                (low, high) = narrowed;
            }
            agrees
        });
        let agreeing = agreeing.count();
        self.bounds.truncate(agreeing);

        let target = low.midpoint(high).min(low.saturating_add(MOST_AHEAD_MS));
        let current = self.offset_at(now);
        let gentle = flying && target.abs_diff(current) <= MOST_SLEWED_MS as u64;
        self.offset = (if gentle { current } else { target }, target);
        self.since = now;
    }

    fn offset_at(&self, now: Millis) -> i64 {
        let (from, to) = self.offset;
        let most = now.since(self.since) as i64 / SLEW;
        from + (to - from).clamp(-most, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFFSET: u64 = 1_000_000;

    /// A ping at `sent`, with these delays up and down, to a server `offset` ahead.
    fn ping(
        clock: &mut Clock,
        sent: u64,
        (up, down): (u64, u64),
        offset: u64,
        flying: bool,
    ) -> Millis {
        let now = Millis(sent + up + down);
        clock.measure(Millis(sent), Millis(sent + up + offset), now, flying);
        now
    }

    fn error(clock: &Clock, now: Millis, offset: u64) -> i64 {
        clock.server_time(now).0 as i64 - (now.0 + offset) as i64
    }

    #[test]
    fn a_stall_on_the_way_up_does_not_put_a_player_ahead_of_the_window() {
        let mut clock = Clock::default();
        let now = ping(&mut clock, 0, (2500, 0), OFFSET, false);
        assert_eq!(error(&clock, now, OFFSET), MOST_AHEAD_MS);
    }

    #[test]
    fn stalls_do_not_disturb_a_clock_that_has_been_measured_well() {
        let mut clock = Clock::default();
        ping(&mut clock, 0, (20, 20), OFFSET, false);
        ping(&mut clock, 2000, (2020, 20), OFFSET, false);
        let now = ping(&mut clock, 6000, (20, 2020), OFFSET, false);
        assert_eq!(error(&clock, now, OFFSET), 0);
    }

    #[test]
    fn a_clock_that_drifts_is_followed() {
        let mut clock = Clock::default();
        for second in (0..7200).step_by(2) {
            let offset = OFFSET + second;
            let now = ping(&mut clock, second * 1000, (20, 20), offset, second > 0);
            assert!(error(&clock, now, offset).abs() <= 25, "at {second} s");
        }
    }

    #[test]
    fn a_phone_whose_clock_slept_catches_up_at_the_first_pong() {
        let mut clock = Clock::default();
        ping(&mut clock, 0, (20, 20), OFFSET, false);
        let now = ping(&mut clock, 2000, (20, 20), OFFSET + 30_000, true);
        assert_eq!(error(&clock, now, OFFSET + 30_000), 0);
    }

    #[test]
    fn in_flight_a_small_correction_is_spread_out() {
        let mut clock = Clock::default();
        ping(&mut clock, 0, (420, 20), OFFSET, false);
        let now = ping(&mut clock, 2000, (20, 20), OFFSET, true);
        let errors = [0, 2500, 5000].map(|later| error(&clock, now + later, OFFSET));
        assert_eq!(errors, [200, 100, 0]);
    }
}
