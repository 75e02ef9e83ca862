//! The desktop game, timing its own frames for `tests/browser/frame-bench.mjs`. It takes the game's
//! arguments, and prints the milliseconds of update and draw for each frame of a race.

use std::time::Instant;

use wingbeat::{app, platform::Platform};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (platform, launch) = Platform::start()?;
    macroquad::Window::from_config(app::window(), async {
        let mut app = app::App::new(platform, launch).await;
        loop {
            let began = Instant::now();
            app.frame();
            let took = began.elapsed();
            if app.race().is_some_and(|race| race.time() > 0.0) {
                println!("{}", took.as_secs_f64() * 1000.0);
            }
            macroquad::window::next_frame().await;
        }
    });
    Ok(())
}
