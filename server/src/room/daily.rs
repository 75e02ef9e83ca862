//! Tries at the daily course, which a player flies alone in a room of their own.

use jiff::civil::Date;
use wingbeat_shared::{
    Course, Millis, Mode, Seed,
    wire::{Daily, Ghost, Refusal},
};

use super::{
    Link, Room,
    racing::{Keep, Plan},
};

/// Short, because a player who tries again and again is already looking.
const COUNTDOWN_MS: u64 = 1500;

/// One day's course, with the ghosts that one player flies against.
#[derive(Debug, Clone)]
pub struct DailyCourse {
    pub date: Date,
    pub seed: Seed,
    pub ghosts: Vec<Ghost>,
}

impl DailyCourse {
    pub(super) fn view(&self) -> Daily {
        Daily {
            date: self.date.to_string(),
            ghosts: self.ghosts.clone(),
        }
    }
}

impl Room {
    pub(super) fn try_daily(
        &mut self,
        now: Millis,
        link: Link,
        daily: DailyCourse,
    ) -> Result<(), Refusal> {
        self.may_start()?;
        let mut people = self.members.iter().filter(|member| !member.is_bot());
        let player = match (people.next(), people.next()) {
            (Some(only), None) if only.link() == Some(link) => only,
            _ => return Err(Refusal::NotNow),
        };
        if player.watching {
            return Err(Refusal::NobodyFlying);
        }
        let roster = vec![player.profile.clone()];
        (self.settings.locked, self.settings.public) = (true, false);
        self.abandon_race(now);
        // A try that is given up for the next would only clutter the player's history.
        self.end_race_if_over(now, Keep::Finished);
        let plan = Plan {
            mode: Mode::Daily,
            course: Course::new(Mode::Daily.rules(), daily.seed),
            roster,
            start: now + COUNTDOWN_MS,
            daily: Some(daily),
        };
        self.count_down(now, plan);
        Ok(())
    }
}
