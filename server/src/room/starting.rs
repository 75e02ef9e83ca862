//! When a race starts: at the host's word, or after a wait at any ready player's, so that nobody
//! idle can block it, the host included.

use rand::Rng;
use wingbeat_shared::{Millis, PlayerId, Seed, pilot::Level, wire::Refusal};

use super::{Member, Room, Stage, racing::Plan};

/// "3, 2, 1", and time for the news to reach a slow connection.
const COUNTDOWN_MS: u64 = 3500;
/// With the countdown, a quick race is flying within ten seconds.
const PUBLIC_WAIT_MS: u64 = 6000;
const REMATCH_WAIT_MS: u64 = 15_000;
const LOBBY_WAIT_MS: u64 = 30_000;
const HOST_SAYS_WAIT_MS: u64 = 120_000;
/// Time for a newcomer to get from the offer of a room into it.
const ARRIVAL_MS: u64 = 1500;
/// A public race has at least a bird for each of these and one human.
const FILLERS: [Level; 4] = [Level::Hard, Level::Medium, Level::Easy, Level::Easy];

impl Room {
    /// Whether quick race may send this player here.
    pub fn suits_quick_race(&self, now: Millis, player: PlayerId) -> bool {
        self.settings.public
            && !self.winding_down
            && !self.is_racing()
            && now + ARRIVAL_MS < self.auto_start().unwrap_or(Millis(u64::MAX))
            && !self.is_finished(now + ARRIVAL_MS)
            && self.admits(player, false).is_ok()
    }

    pub(super) fn auto_start(&self) -> Option<Millis> {
        let wished = self.wished?;
        Some(match self.stage {
            _ if self.settings.public => wished + PUBLIC_WAIT_MS,
            Stage::Results(..) => self.held_until.max(wished + REMATCH_WAIT_MS),
            _ => self.held_until.max(wished + LOBBY_WAIT_MS),
        })
    }

    /// People are still arriving, or the host is still choosing.
    pub(super) fn hold_start(&mut self, now: Millis) {
        self.held_until = self.held_until.max(now + REMATCH_WAIT_MS);
    }

    pub(super) fn wait(&mut self, now: Millis) {
        self.held_until = now + HOST_SAYS_WAIT_MS;
        while let Some(member) = self.members.iter().find(|member| member.ready) {
            self.change(member.id(), |member| member.ready = false);
        }
    }

    pub(super) fn start_if_due(&mut self, now: Millis) {
        let ready = self
            .members
            .iter()
            .any(|member| member.ready && member.is_flyer());
        self.wished =
            (ready && !self.is_racing() && !self.winding_down).then(|| self.wished.unwrap_or(now));
        if self.auto_start().is_some_and(|due| now >= due) {
            self.begin_race(now);
        }
    }

    pub(super) fn start(&mut self, now: Millis) -> Result<(), Refusal> {
        self.may_start()?;
        if !self.members.iter().any(Member::is_flyer) {
            return Err(Refusal::NobodyFlying);
        }
        self.begin_race(now);
        Ok(())
    }

    fn begin_race(&mut self, now: Millis) {
        if self.settings.public {
            let birds = self.members.iter().filter(|it| it.has_bird(now)).count();
            for level in FILLERS.into_iter().skip(birds - 1) {
                // A room that is full of absent members races without fillers.
                let _ = self.add_bot(level);
            }
        }
        let birds = self.members.iter().filter(|it| it.has_bird(now));
        let plan = Plan {
            mode: self.settings.mode,
            course: self.settings.course(Seed(self.rng.random())),
            roster: birds.map(|member| member.profile.clone()).collect(),
            start: now + COUNTDOWN_MS,
            daily: None,
        };
        self.count_down(now, plan);
    }
}
