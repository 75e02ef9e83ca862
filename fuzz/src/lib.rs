//! Ways of turning a fuzzer's bytes into values, for all the targets.

use std::alloc::System;

use cap::Cap;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use wingbeat_shared::{
    Inputs, Mode, Rules,
    rules::{Crash, Goal, Rings},
    wire::{Invitation, Reach},
};

/// libFuzzer's own limit on allocations works only under a sanitizer.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 8 << 20);

/// A number that is usually small, and sometimes at the edge of its type.
pub fn number(data: &mut Unstructured) -> Result<u64> {
    Ok(match data.int_in_range(0..=7)? {
        0..=2 => data.arbitrary::<u8>()?.into(),
        3..=4 => data.arbitrary::<u16>()?.into(),
        5 => data.arbitrary::<u32>()?.into(),
        6 => u64::MAX - u64::from(data.arbitrary::<u8>()?),
        _ => data.arbitrary()?,
    })
}

/// A mode's rules with some settings changed, flyable or not.
pub fn rules(data: &mut Unstructured) -> Result<Rules> {
    let mut rules = data.choose(&Mode::CHOSEN)?.rules();
    while data.arbitrary()? {
        let value = number(data)? as i32;
        let Rules {
            bird,
            gates,
            twists,
            ..
        } = &mut rules;
        match data.int_in_range(0..=20)? {
            0 => bird.radius = value,
            1 => bird.flap = value,
            2 => bird.gravity = value,
            3 => bird.max_fall = value,
            4 => bird.speed = value,
            5 => bird.glide = value as u32,
            6 => gates.run_up = value,
            7 => gates.width = value,
            8 => gates.gap = value,
            9 => gates.spacing = value,
            10 => gates.max_step = value,
            11 => rules.time_limit = value as u32,
            12 => rules.crash = Crash::Setback { stun: value as u32 },
            13 => {
                rules.goal = Goal::Finish {
                    gates: value as u32,
                }
            }
            14 => rules.goal = Goal::Line { x: value },
            15 => twists.gravity_growth = value,
            16 => twists.scatter = value,
            17 => twists.tightening = value,
            18 => twists.most_tightening = value,
            19 => twists.clearing_every = value as u32,
            _ => {
                rules.rings = Some(Rings {
                    reach: value,
                    gain: number(data)? as i32,
                    keep_percent: number(data)? as i32,
                })
            }
        }
    }
    Ok(rules)
}

pub fn inputs(data: &mut Unstructured) -> Result<Inputs> {
    let mut inputs = Inputs::default();
    while let gap @ 1.. = data.arbitrary::<u8>()? {
        let _ = inputs.push(inputs.earliest_next() + u32::from(gap / 4));
    }
    Ok(inputs)
}

/// Up to 255 bytes, as one frame.
pub fn frame<'a>(data: &mut Unstructured<'a>) -> Result<&'a [u8]> {
    let length = usize::from(data.arbitrary::<u8>()?).min(data.len());
    data.bytes(length)
}

pub fn invitation() -> Invitation {
    Invitation {
        url: String::new(),
        reach: Reach::Anywhere,
    }
}
