//! Skill ratings, by the Weng-Lin method.

use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};

pub type Skill = WengLinRating;

/// The method counts each opponent as a game of its own, so one race of a hundred would fling a
/// newcomer off the scale and be certain of it. A sample of the field stands in for a large one.
const OPPONENTS: usize = 7;
/// Without a floor, a veteran's rating would in the end stop moving.
const LEAST_UNCERTAINTY: f64 = 2.0;

/// A cautious estimate: the skill that the player almost surely has. A newcomer has 1000.
pub fn points(skill: Skill) -> u32 {
    (1000.0 + 40.0 * (skill.rating - 3.0 * skill.uncertainty)).round() as u32
}

/// Everyone's new skill, from their old one and their place. The field comes best first.
pub fn after_race(field: &[(Skill, u32)]) -> Vec<Skill> {
    let others = field.len().saturating_sub(1);
    let sampled = others.min(OPPONENTS);
    let rate = |own: usize| {
        let opponents = (0..sampled)
            .map(|step| (2 * step + 1) * others / (2 * sampled))
            .map(|index| index + usize::from(index >= own));
        let teams: Vec<_> = std::iter::once(own)
            .chain(opponents)
            .map(|index| {
                let (skill, place) = &field[index];
                let place = MultiTeamOutcome::new(*place as usize);
                (std::slice::from_ref(skill), place)
            })
            .collect();
        let mut skill = weng_lin_multi_team(&teams, &WengLinConfig::new())[0][0];
        skill.uncertainty = skill.uncertainty.max(LEAST_UNCERTAINTY);
        skill
    };
    (0..field.len()).map(rate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn newcomers(places: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let field: Vec<_> = places.into_iter().map(|at| (Skill::new(), at)).collect();
        after_race(&field).into_iter().map(points).collect()
    }

    #[test]
    fn the_winner_of_a_duel_gains_and_the_loser_loses() {
        assert_eq!(points(Skill::new()), 1000);
        assert_eq!(newcomers([1, 2]), [1138, 927]);
    }

    #[test]
    fn newcomers_who_share_a_place_share_a_rating() {
        let ratings = newcomers([1, 2, 2, 4]);
        assert_eq!(ratings[1], ratings[2]);
        assert!(ratings[0] > ratings[1] && ratings[2] > ratings[3]);
    }

    #[test]
    fn winning_a_race_of_a_hundred_counts_as_winning_a_race_of_eight() {
        let (crowd, eight) = (newcomers(1..=100), newcomers(1..=8));
        assert_eq!((crowd[0], crowd[99]), (eight[0], eight[7]));
        assert!(crowd.is_sorted_by(|better, worse| better >= worse));
    }
}
