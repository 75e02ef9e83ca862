//! The generator behind courses and bots: SplitMix64. It is written out here because stored runs
//! depend on its every output, which no library promises to keep.

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Debug, Clone)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The generator as it stands after `draws` outputs, reached in constant time.
    pub fn after(seed: u64, draws: u32) -> Self {
        Self(seed.wrapping_add(GAMMA.wrapping_mul(draws.into())))
    }

    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GAMMA);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.draw() % (u64::from(high.abs_diff(low)) + 1)) as i32
    }

    /// A bell-shaped error around 0, with `deviation` as its standard deviation.
    pub fn error(&mut self, deviation: i32) -> i32 {
        (0..3).map(|_| self.between(-deviation, deviation)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_reference_output_of_splitmix64() {
        let mut rng = Rng::new(1_234_567);
        let expected = [
            6_457_827_717_110_365_317,
            3_203_168_211_198_807_973,
            9_817_491_932_198_370_423,
            4_593_380_528_125_082_431,
        ];
        assert_eq!(expected.map(|_| rng.draw()), expected);
        assert_eq!(Rng::after(1_234_567, 3).draw(), expected[3]);
    }
}
