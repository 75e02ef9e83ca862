//! Each cheat is tried in a race against an honest host, who must win it unharmed.

use std::time::Duration;

use serde_json::json;
use tokio::{task::JoinHandle, time::sleep};
use wingbeat_shared::{
    Course, Flight, Inputs, Mode, Outcome, RaceId, RoomCode, Seed, Tick, Token,
    inputs::InputError,
    pilot::{Level, Pilot, Skill},
    race::{Seat, Standing},
    wire::{ClientMessage, Command, RaceState, Refusal, Results, ServerMessage, Settings, codec},
};

use super::{
    raw::{Door, Guest, Raw, hello},
    scene::race_unharmed,
};
use crate::harness::TestServer;

const HONEST_GATES: u32 = 3;
const CHEAT: Seat = Seat(1);

/// They mostly wait for the clock, so they share one test's time.
#[tokio::test]
async fn no_cheat_gains_anything_or_harms_another_player() {
    let server = &TestServer::start(&[]).await;
    tokio::join!(
        a_claimed_score_or_finish_is_not_even_understood(server),
        a_whole_run_sent_at_once_is_refused_flap_by_flap(server),
        slow_motion_falls_out_of_the_window(server),
        inputs_from_the_future_out_of_order_repeated_or_inhuman_do_not_count(server),
        a_settled_crash_cannot_be_rewritten(server),
        a_false_no_more_inputs_only_costs_its_sender_flaps(server),
        nobody_can_flap_for_another_player(server),
        a_guest_cannot_give_the_hosts_commands(server),
        a_wrong_token_takes_nobodys_seat(server),
        a_host_cannot_choose_the_seed(server),
    );
    let board = server.json("/api/v1/leaderboards/survival").await;
    let entries = board["entries"].as_array().unwrap().iter();
    let (honest, cheats): (Vec<_>, Vec<_>) = entries.partition(|it| it["player"]["name"] == "Ada");
    assert!(honest.len() == 9 && honest.iter().all(|entry| entry["rank"] == 1));
    assert!(
        cheats
            .iter()
            .all(|entry| entry["score"].as_u64() <= Some(1))
    );
}

struct Scene {
    door: Door,
    code: RoomCode,
    cheat: Guest,
    race: Box<RaceState>,
    honest: JoinHandle<Results>,
}

async fn countdown(raw: &mut Raw) -> Box<RaceState> {
    raw.find(|message| match message {
        ServerMessage::Race(race) => Some(race),
        _ => None,
    })
    .await
}

impl Scene {
    async fn new(server: &TestServer) -> Self {
        let host = server.host("Ada", Mode::Survival, Some(HONEST_GATES)).await;
        let (door, code) = (Door::of(server), host.netplay.code().unwrap());
        let mut cheat = door.guest(Some(code)).await;
        let honest = race_unharmed(host);
        Self {
            race: countdown(&mut cheat.raw).await,
            door,
            code,
            cheat,
            honest,
        }
    }

    /// A flight that would win, if it were flown live.
    fn winning_run(&self) -> (Flight, Inputs) {
        let course = Course::new(self.race.rules, self.race.seed);
        Pilot::new(Skill::STEADY, 0).fly(&course, Tick(2000))
    }

    async fn wait_for(&mut self, tick: Tick) {
        let wait = tick
            .time(self.race.start)
            .since(self.cheat.raw.ping().await);
        sleep(Duration::from_millis(wait)).await;
    }

    async fn flap(&mut self, tick: Tick) {
        let flap = ClientMessage::Flap(self.race.number, tick);
        self.cheat.raw.send(flap).await;
    }

    async fn seal(&mut self, tick: Tick) {
        let seal = ClientMessage::Seal(self.race.number, tick);
        self.cheat.raw.send(seal).await;
    }

    async fn refusal_of(&mut self, tick: Tick) -> InputError {
        self.flap(tick).await;
        let refusal = self.cheat.raw.find(|message| match message {
            ServerMessage::InputRefused(_, refused, why) if refused == tick => Some(why),
            _ => None,
        });
        refusal.await
    }

    async fn is_put_out_for(&mut self, frame: Vec<u8>) {
        self.cheat.raw.send_frame(frame).await;
        assert_eq!(self.cheat.raw.closed().await, Refusal::Malformed);
        let again = hello(Some(&self.cheat.token));
        self.cheat = self.door.enter(Some(self.code), again).await.unwrap();
    }

    async fn outcome(self) -> Outcome {
        let standings = self.honest.await.unwrap().standings;
        assert_eq!((standings[1].seat, standings[1].place), (CHEAT, 2));
        standings[1].outcome
    }
}

async fn a_claimed_score_or_finish_is_not_even_understood(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    let (outcome, number) = (scene.winning_run().0.outcome(), scene.race.number);
    let results = ServerMessage::Results(Results {
        number,
        id: RaceId(0),
        last_tick: outcome.ticks,
        standings: vec![Standing {
            seat: CHEAT,
            place: 1,
            outcome,
        }],
        series: None,
    });
    scene.is_put_out_for(results.encode()).await;
    for claim in [json!({"score": 99}), json!({"seal": [number, 30, outcome]})] {
        scene.is_put_out_for(codec::encode(&claim)).await;
    }
    let upload = reqwest::Client::new().post(format!("{}/api/v1/runs", server.url));
    let uploaded = upload.json(&outcome).send().await.unwrap();
    assert!([404, 405].contains(&uploaded.status().as_u16()));
    assert_eq!(scene.outcome().await.gates, 0);
}

async fn a_whole_run_sent_at_once_is_refused_flap_by_flap(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    let (flight, inputs) = scene.winning_run();
    for &tick in inputs.iter() {
        scene.flap(tick).await;
    }
    assert_eq!(scene.refusal_of(flight.tick).await, InputError::TooEarly);
    scene.seal(flight.tick).await;
    assert_eq!(scene.outcome().await.gates, 0);
}

async fn slow_motion_falls_out_of_the_window(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    for &tick in scene.winning_run().1.before(Tick(260)) {
        scene.wait_for(tick + tick.0).await;
        scene.flap(tick).await;
    }
    assert!(scene.outcome().await.gates <= 1);
}

async fn inputs_from_the_future_out_of_order_repeated_or_inhuman_do_not_count(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    scene.wait_for(Tick(0)).await;
    scene.flap(Tick(20)).await;
    for (tick, why) in [
        (20, InputError::OutOfOrder),
        (10, InputError::OutOfOrder),
        (23, InputError::TooFast),
        (900, InputError::TooEarly),
    ] {
        assert_eq!(scene.refusal_of(Tick(tick)).await, why);
    }
    assert_eq!(scene.outcome().await.flaps, 1);
}

async fn a_settled_crash_cannot_be_rewritten(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    scene.wait_for(Tick(120)).await;
    scene.seal(Tick(120)).await;
    // This flap would have saved the bird, and is still within the window.
    assert_eq!(scene.refusal_of(Tick(90)).await, InputError::TooLate);
    assert_eq!(scene.refusal_of(Tick(125)).await, InputError::FlightOver);
    let outcome = scene.outcome().await;
    assert_eq!((outcome.flaps, outcome.crashes), (0, 1));
}

async fn a_false_no_more_inputs_only_costs_its_sender_flaps(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    scene.wait_for(Tick(0)).await;
    scene.seal(Tick::NEVER).await;
    assert_eq!(scene.refusal_of(Tick(20)).await, InputError::TooLate);
    assert_eq!(scene.outcome().await.flaps, 0);
}

async fn nobody_can_flap_for_another_player(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    scene.wait_for(Tick(0)).await;
    let relay = ServerMessage::Flaps(vec![(Seat(0), Tick(20))]);
    scene.is_put_out_for(relay.encode()).await;
    let with_a_seat = json!({"flap": [scene.race.number, 20, 0]});
    scene.is_put_out_for(codec::encode(&with_a_seat)).await;
    scene.cheat = scene.door.guest(Some(scene.code)).await;
    assert_eq!(scene.refusal_of(Tick(20)).await, InputError::FlightOver);
    assert_eq!(scene.outcome().await.flaps, 0);
}

async fn a_guest_cannot_give_the_hosts_commands(server: &TestServer) {
    let mut scene = Scene::new(server).await;
    for command in [
        Command::Start,
        Command::Wait,
        Command::Lobby,
        Command::CallTime,
        Command::Settings(Settings::default()),
        Command::AddBot(Level::Easy),
        Command::Kick(scene.race.birds[0].profile.id),
    ] {
        scene.cheat.raw.command(command).await;
        assert_eq!(scene.cheat.raw.refused().await, Refusal::NotHost);
    }
    assert_eq!(scene.outcome().await.gates, 0);
}

async fn a_wrong_token_takes_nobodys_seat(server: &TestServer) {
    let scene = Scene::new(server).await;
    let hosts_id = scene.race.birds[0].profile.id.to_string();
    for guess in [hosts_id, String::new(), "0".repeat(32)] {
        let hello = hello(Some(&Token(guess)));
        let entered = scene.door.enter(Some(scene.code), hello).await;
        assert_eq!(entered.err(), Some(Refusal::UnknownToken));
    }
    assert_eq!(scene.outcome().await.gates, 0);
}

async fn a_host_cannot_choose_the_seed(server: &TestServer) {
    let door = Door::of(server);
    let mut hall = door.guest(None).await.raw;
    let code = hall.ask_for_room(ClientMessage::Create).await.unwrap();
    let mut host = door.guest(Some(code)).await.raw;
    let wish = json!({"room": {"settings": {"mode": "survival", "seed": Seed(7)}}});
    host.send_frame(codec::encode(&wish)).await;
    host.command(Command::Start).await;
    let race = countdown(&mut host).await;
    assert!(race.mode == Mode::Survival && race.seed != Seed(7));
}
