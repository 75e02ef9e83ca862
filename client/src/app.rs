//! One frame: take in the network and the player, update, then draw.

use macroquad::{
    miniquad::{self, conf::Icon as WindowIcon},
    prelude::{Conf, Vec2},
};
use wingbeat_shared::{Millis, wire::Colour};

use crate::{
    game::Game,
    gfx::{Art, Canvas, Wing},
    platform::{self, Event, Launch, Platform},
    scene::Scene,
    screens,
    sound::Speaker,
    ui::{self, Controls, Frame, Inputs, Page},
};

pub fn window() -> Conf {
    Conf {
        window_title: "Wingbeat".into(),
        window_width: 1120,
        window_height: 672,
        high_dpi: true,
        // Every edge is already smooth.
        sample_count: 0,
        icon: cfg!(not(target_arch = "wasm32")).then(|| WindowIcon {
            small: icon(16),
            medium: icon(32),
            big: icon(64),
        }),
        ..Conf::default()
    }
}

fn icon<const BYTES: usize>(side: usize) -> [u8; BYTES] {
    let bird = Art::Bird(Colour::default(), Wing::Up)
        .drawing()
        .rasterise(side as f32 / 42.0);
    let (left, top) = ((side - bird.width) / 2, (side - bird.height) / 2);
    let mut bytes = [0; BYTES];
    for (row, pixels) in bird.pixels.chunks(bird.width).enumerate() {
        bytes[((top + row) * side + left) * 4..][..bird.width * 4]
            .copy_from_slice(pixels.as_flattened());
    }
    bytes
}

pub struct App {
    game: Game,
    scene: Scene,
    canvas: Canvas,
    speaker: Speaker,
    inputs: Inputs,
    controls: Controls,
    /// What the player saw when they pressed.
    page: Page,
    last_frame: Millis,
}

impl App {
    pub async fn new(platform: Platform, launch: Launch) -> Self {
        let canvas = Canvas::new(screen(), platform::system_text());
        Self {
            canvas: canvas.expect("every graphics driver compiles these two small shaders"),
            speaker: Speaker::load().await,
            inputs: Inputs::subscribe(),
            scene: Scene::default(),
            controls: Controls::default(),
            page: Page::default(),
            last_frame: platform.now(),
            game: Game::new(platform, launch),
        }
    }

    /// The race on screen, for benchmarks.
    pub fn race(&self) -> Option<&crate::netplay::RaceView> {
        self.game.netplay.race()
    }

    pub fn frame(&mut self) {
        let game = &mut self.game;
        let mut inputs = self.inputs.take();
        // Messages are stamped with a time after they came, which the clock's bounds rely on.
        let events: Vec<Event> = std::iter::from_fn(|| game.platform.poll()).collect();
        game.set_time(game.platform.now());
        for event in events {
            match event {
                Event::Socket(event) => game.netplay.handle(game.now, event),
                Event::Input(input) => inputs.push(input),
            }
        }

        let frame = Frame::fit(screen(), game.platform.safe_area(screen()));
        if inputs.iter().any(ui::Input::is_flap) {
            game.press();
        }
        game.hold(self.inputs.is_down());
        for input in inputs {
            if let Some(intent) = self.controls.handle(&self.page, &frame, input) {
                game.act(intent);
            }
        }
        game.update();

        let dt = game
            .now
            .since(std::mem::replace(&mut self.last_frame, game.now))
            .min(100) as f32
            / 1000.0;
        let mut cues = std::mem::take(&mut game.cues);
        cues.extend(self.scene.update(game.subject(), dt, game.is_calm()));
        if !game.preferences.muted {
            cues.into_iter().for_each(|cue| self.speaker.play(cue));
        }
        self.page = screens::page(game, &frame);
        self.controls.turn_to(&self.page);
        self.scene.low = game.preview.is_some();
        game.platform.show(&self.page, &frame);

        let palette = game.preferences.theme.palette();
        self.canvas.frame(screen(), |canvas| {
            self.scene.draw(canvas, screen(), palette, game.subject());
            ui::draw(
                &mut canvas.pen(palette, frame.scale, Vec2::ZERO),
                &self.page,
                &self.controls,
                game.now,
            );
        });
    }
}

/// In device pixels.
fn screen() -> Vec2 {
    Vec2::from(miniquad::window::screen_size()).max(Vec2::ONE)
}
