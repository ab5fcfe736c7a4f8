//! JaCoCo's execution data: for each class, which of its probes were hit.

const HEADER: u8 = 0x01;
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;

/// Big-endian fields, read from the front. Each gives `None` when too little is left.
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl<'a> Fields<'a> {
    pub(super) fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn skip_short_text(&mut self) -> Option<()> {
        let length = u16::from_be_bytes(self.array()?);
        self.take(length.into()).map(drop)
    }

    fn leb128(&mut self) -> Option<usize> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let [byte] = self.array()?;
            value |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

pub(super) struct Hits<'a> {
    pub(super) class_id: u64,
    bits: &'a [u8],
}

impl Hits<'_> {
    pub(super) fn includes(&self, probe: u32) -> bool {
        let byte = self.bits.get(probe as usize / 8);
        byte.is_some_and(|byte| byte >> (probe % 8) & 1 == 1)
    }
}

/// `None` if the data is cut short or foreign.
pub(super) fn parse(data: &[u8]) -> Option<Vec<Hits<'_>>> {
    let mut fields = Fields(data);
    let mut classes = Vec::new();
    while let Some([block]) = fields.array() {
        match block {
            HEADER => drop(fields.array::<4>()?),
            SESSION => {
                fields.skip_short_text()?;
                fields.array::<16>()?;
            }
            CLASS => {
                let class_id = u64::from_be_bytes(fields.array()?);
                fields.skip_short_text()?;
                let probes = fields.leb128()?;
                let bits = fields.take(probes.div_ceil(8))?;
                classes.push(Hits { class_id, bits });
            }
            _ => return None,
        }
    }
    Some(classes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class_with_130_probes() -> Vec<u8> {
        let mut data = vec![HEADER, 0xc0, 0xc0, 0x10, 0x07, CLASS];
        data.extend(7_u64.to_be_bytes());
        data.extend([0, 1, b'A', 0x82, 0x01, 0b101]);
        data.extend([0; 15]);
        data.push(0b10);
        data
    }

    #[test]
    fn probes_are_counted_from_the_lowest_bit() {
        let data = class_with_130_probes();
        let classes = parse(&data).unwrap();
        let hit: Vec<_> = (0..200)
            .filter(|&probe| classes[0].includes(probe))
            .collect();
        assert_eq!((classes[0].class_id, hit), (7, vec![0, 2, 129]));
    }

    #[test]
    fn a_cut_block_is_refused() {
        let data = class_with_130_probes();
        assert!((6..data.len()).all(|length| parse(&data[..length]).is_none()));
    }
}
