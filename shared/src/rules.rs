//! Rules as plain data. Lengths are in [`PX`] parts, speeds in those a tick, times in ticks.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::units::{PX, seconds};

/// Boost is a share of the base speed, in this many parts.
pub const BOOST_ONE: i32 = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub bird: Bird,
    pub gates: Gates,
    /// Without rings, the speed never changes.
    pub rings: Option<Rings>,
    pub crash: Crash,
    pub goal: Goal,
    pub time_limit: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub twists: Twists,
}

/// Departures from plain flapping through evenly spaced gates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Twists {
    pub control: Control,
    /// Gravity grows by this much in every tick since the last flap.
    pub gravity_growth: i32,
    pub ceiling_kills: bool,
    /// Each gate stands up to this much further on, at random.
    pub scatter: i32,
    /// The spacing shrinks by this much with every gate, until it has shrunk by `most_tightening`.
    pub tightening: i32,
    pub most_tightening: i32,
    /// In each run of this many gates, one has an empty place before it. 0 for none.
    pub clearing_every: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    #[default]
    Flap,
    /// A flap counts only once the bird is falling.
    FlapWhenFalling,
    /// Inputs are a press and a release in turn. While held, `flap` is the lift in each tick.
    Hold,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bird {
    pub radius: i32,
    pub flap: i32,
    pub gravity: i32,
    pub max_fall: i32,
    pub speed: i32,
    /// How long the bird flies level from the start if it is not flapped sooner.
    pub glide: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gates {
    pub run_up: i32,
    pub width: i32,
    pub gap: i32,
    pub spacing: i32,
    /// The most that a gap's centre differs from the one before, and from the start's height.
    pub max_step: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rings {
    /// The distance from a gap's centre at which a ring gives nothing.
    pub reach: i32,
    /// The boost gained dead centre, in [`BOOST_ONE`] parts.
    pub gain: i32,
    /// The share of its boost that a bird keeps at each gate, in percent.
    pub keep_percent: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Crash {
    Fatal,
    /// Back to the last gate, without boost, and deaf to flaps for `stun` ticks.
    Setback {
        stun: u32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// The most gates win.
    Endless,
    /// The first across a line behind the last gate wins.
    Finish { gates: u32 },
    /// The first across a line at `x` wins.
    Line { x: i32 },
    /// No end. The most flaps win.
    Flaps,
}

impl Goal {
    pub fn has_finish(self) -> bool {
        matches!(self, Self::Finish { .. } | Self::Line { .. })
    }
}

impl Twists {
    pub const NONE: Self = Self {
        control: Control::Flap,
        gravity_growth: 0,
        ceiling_kills: false,
        scatter: 0,
        tightening: 0,
        most_tightening: 0,
        clearing_every: 0,
    };
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{setting} is {value}, but must be from {} to {}", range.start(), range.end())]
pub struct OutOfRange {
    setting: &'static str,
    value: i64,
    range: RangeInclusive<i32>,
}

impl Rules {
    pub const SURVIVAL: Self = Self {
        bird: Bird {
            radius: 10 * PX,
            flap: 1220,
            gravity: 70,
            max_fall: 8 * PX,
            speed: 2 * PX,
            glide: 75,
        },
        gates: Gates {
            run_up: 300 * PX,
            width: 52 * PX,
            gap: 96 * PX,
            spacing: 157 * PX,
            max_step: 85 * PX,
        },
        rings: None,
        crash: Crash::Fatal,
        goal: Goal::Endless,
        time_limit: seconds(2 * 60 * 60),
        twists: Twists::NONE,
    };

    pub const SPRINT: Self = Self {
        gates: Gates {
            gap: 110 * PX,
            spacing: 190 * PX,
            ..Self::SURVIVAL.gates
        },
        rings: Some(Rings {
            reach: 24 * PX,
            gain: BOOST_ONE * 8 / 100,
            keep_percent: 80,
        }),
        crash: Crash::Setback { stun: seconds(1) },
        goal: Goal::Finish { gates: 30 },
        time_limit: seconds(3 * 60),
        ..Self::SURVIVAL
    };

    pub const MARATHON: Self = Self {
        gates: Gates {
            gap: 106 * PX,
            spacing: 220 * PX,
            max_step: 60 * PX,
            ..Self::SURVIVAL.gates
        },
        goal: Goal::Line { x: 20_000 * PX },
        time_limit: seconds(3 * 60),
        twists: Twists {
            scatter: 30 * PX,
            tightening: PX / 2,
            most_tightening: 60 * PX,
            ..Twists::NONE
        },
        ..Self::SURVIVAL
    };

    pub const HEAVY: Self = Self {
        bird: Bird {
            flap: 1200,
            gravity: 45,
            max_fall: 10 * PX,
            ..Self::SURVIVAL.bird
        },
        gates: Gates {
            gap: 116 * PX,
            spacing: 200 * PX,
            max_step: 65 * PX,
            ..Self::SURVIVAL.gates
        },
        goal: Goal::Flaps,
        twists: Twists {
            control: Control::FlapWhenFalling,
            gravity_growth: 3,
            ceiling_kills: true,
            clearing_every: 4,
            ..Twists::NONE
        },
        ..Self::SURVIVAL
    };

    pub const GLIDE: Self = Self {
        bird: Bird {
            flap: 40,
            gravity: 40,
            max_fall: 3 * PX,
            ..Self::SURVIVAL.bird
        },
        gates: Gates {
            gap: 92 * PX,
            spacing: 190 * PX,
            max_step: 80 * PX,
            ..Self::SURVIVAL.gates
        },
        twists: Twists {
            control: Control::Hold,
            ceiling_kills: true,
            ..Twists::NONE
        },
        ..Self::SURVIVAL
    };

    /// Rules from a file or a socket pass this before they are flown. Within these ranges no
    /// arithmetic overflows, a bird meets one gate at a time, and every gap is above the ground.
    pub fn check(&self) -> Result<(), OutOfRange> {
        let (bird, gates) = (&self.bird, &self.gates);
        within("radius", bird.radius, PX..=20 * PX)?;
        within("flap", bird.flap, 10..=12 * PX)?;
        within("gravity", bird.gravity, 10..=PX)?;
        within("max_fall", bird.max_fall, PX..=16 * PX)?;
        within("speed", bird.speed, PX..=4 * PX)?;
        within("glide", bird.glide, 0..=300)?;
        within("run_up", gates.run_up, 100 * PX..=1000 * PX)?;
        within("width", gates.width, 10 * PX..=150 * PX)?;
        within("gap", gates.gap, 50 * PX..=180 * PX)?;
        within("spacing", gates.spacing, gates.width + 50 * PX..=600 * PX)?;
        within("max_step", gates.max_step, 0..=100 * PX)?;
        within(
            "time_limit",
            self.time_limit,
            1..=Self::SURVIVAL.time_limit as i32,
        )?;
        if let Some(rings) = self.rings {
            within("reach", rings.reach, PX..=100 * PX)?;
            within("gain", rings.gain, 0..=BOOST_ONE / 10)?;
            within("keep_percent", rings.keep_percent, 0..=90)?;
        }
        if let Crash::Setback { stun } = self.crash {
            within("stun", stun, 1..=600)?;
        }
        if let Goal::Finish { gates } = self.goal {
            within("gates", gates, 1..=1000)?;
        }
        if let Goal::Line { x } = self.goal {
            within("line", x, PX..=500_000 * PX)?;
        }
        let twists = &self.twists;
        let slack = gates.spacing - gates.width - 50 * PX;
        within("gravity_growth", twists.gravity_growth, 0..=20)?;
        within("scatter", twists.scatter, 0..=slack)?;
        within("tightening", twists.tightening, 0..=10 * PX)?;
        within(
            "most_tightening",
            twists.most_tightening,
            0..=slack - twists.scatter,
        )?;
        within("clearing_every", twists.clearing_every, 0..=100)?;
        Ok(())
    }

    /// How far one flap lifts the bird.
    pub fn rise(&self) -> i32 {
        let (mut speed, mut gravity, mut rise) = (self.bird.flap, self.bird.gravity, 0);
        while speed > 0 {
            rise += speed;
            speed -= gravity;
            gravity += self.twists.gravity_growth;
        }
        rise
    }

    /// The boost that a bird approaches if it hits every ring dead centre.
    pub fn top_boost(&self) -> i32 {
        self.rings
            .map_or(0, |rings| rings.gain * 100 / (100 - rings.keep_percent))
    }
}

pub(crate) fn within(
    setting: &'static str,
    value: impl Into<i64>,
    range: RangeInclusive<i32>,
) -> Result<(), OutOfRange> {
    let value = value.into();
    if i32::try_from(value).is_ok_and(|value| range.contains(&value)) {
        return Ok(());
    }
    Err(OutOfRange {
        setting,
        value,
        range,
    })
}
