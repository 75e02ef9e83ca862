//! Random evenings, and proof that they would notice a bug.

use std::thread::spawn;

use wingbeat_shared::Mode;
use wingbeat_tests::sim::{Fault, party};

#[test]
fn in_a_thousand_races_on_bad_networks_lag_changes_no_result_and_no_room_gets_stuck() {
    let quarters = [0, 1000, 2000, 3000].map(|seed| spawn(move || party::run(seed, 250, None)));
    for quarter in quarters {
        let tally = quarter.join().unwrap().unwrap();
        assert!(tally.flights_in_the_window > tally.races, "{tally:?}");
        assert_eq!(tally.modes, Mode::CHOSEN.into());
        assert!(tally.flights_past_the_window > 0, "{tally:?}");
    }
}

#[test]
fn a_seed_gives_the_same_evening_every_time() {
    let [first, again, other] = [7, 7, 70].map(|seed| party::run(seed, 10, None).unwrap());
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn each_fault_put_in_on_purpose_is_caught_and_its_seed_is_printed() {
    for (fault, complaint) in [
        (Fault::ShiftedFlaps, "but the server says"),
        (Fault::LostRelays, "saw another flight"),
        (Fault::DeadTimer, "stuck"),
    ] {
        let error = format!("{:#}", party::run(0, 100, Some(fault)).unwrap_err());
        assert!(error.contains(complaint), "{fault:?}: {error}");
        let seed = error.split(' ').nth(1).unwrap().parse().unwrap();
        let again = party::run(seed, 1, Some(fault)).unwrap_err();
        assert_eq!(format!("{again:#}"), error);
    }
}
