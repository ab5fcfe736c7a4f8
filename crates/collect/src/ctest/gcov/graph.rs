//! A function's blocks and the arcs between them. Only the arcs outside a spanning tree have
//! counters; the others follow from the rule that what enters a block also leaves it.

const ENTRY: usize = 0;
const EXIT: usize = 1;
const ON_TREE: u32 = 1;
/// An arc to the exit from a call that may never return.
const FAKE: u32 = 2;

struct Arc {
    from: usize,
    to: usize,
    flags: u32,
}

pub(crate) struct Graph<Line> {
    arcs: Vec<Arc>,
    /// The lines of each block.
    blocks: Vec<Vec<Line>>,
}

impl<Line: Copy> Graph<Line> {
    pub(super) fn new(blocks: usize) -> Self {
        Self {
            arcs: Vec::new(),
            blocks: vec![Vec::new(); blocks],
        }
    }

    /// `None` if there are no such blocks.
    pub(super) fn add_arc(&mut self, from: u32, to: u32, flags: u32) -> Option<()> {
        let (from, to) = (from as usize, to as usize);
        (from.max(to) < self.blocks.len()).then(|| self.arcs.push(Arc { from, to, flags }))
    }

    pub(super) fn add_line(&mut self, block: u32, line: Line) -> Option<()> {
        self.blocks
            .get_mut(block as usize)
            .map(|lines| lines.push(line))
    }

    pub(crate) fn with_lines<New>(
        self,
        mut convert: impl FnMut(Line) -> Option<New>,
    ) -> Graph<New> {
        let blocks = self
            .blocks
            .into_iter()
            .map(|lines| lines.into_iter().filter_map(&mut convert).collect());
        Graph {
            arcs: self.arcs,
            blocks: blocks.collect(),
        }
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.blocks.iter().any(|lines| !lines.is_empty())
    }

    /// A crash enters a block and never leaves it, which breaks the rule. So a block with a line of
    /// the crash's stack is given a way out: the first with which all counts make sense.
    pub(crate) fn add_lines_run(
        &self,
        counters: &[i64],
        is_stop: impl Fn(&Line) -> bool,
        run: &mut Vec<Line>,
    ) {
        let candidates: Vec<_> = (0..self.blocks.len())
            .filter(|&block| self.blocks[block].iter().any(&is_stop))
            .collect();
        let has_way_out = self
            .arcs
            .iter()
            .any(|arc| arc.flags & FAKE != 0 && candidates.contains(&arc.from));
        let guesses = has_way_out
            .then_some(None)
            .into_iter()
            .chain(candidates.iter().copied().map(Some));
        let sound = guesses
            .map(|stop| (stop, self.arc_counts(counters, stop)))
            .find(|(_, counts)| {
                let reaches_stop = self
                    .arcs
                    .iter()
                    .zip(counts)
                    .any(|(arc, &count)| count > 0 && candidates.contains(&arc.to));
                reaches_stop && counts.iter().all(|&count| count >= 0)
            });
        let (stop, counts) = sound.unwrap_or_else(|| (None, self.arc_counts(counters, None)));

        let mut entries = vec![0_i64; self.blocks.len()];
        for (arc, &count) in self.arcs.iter().zip(&counts) {
            entries[arc.to] = entries[arc.to].saturating_add(count);
        }
        for (block, lines) in self
            .blocks
            .iter()
            .enumerate()
            .filter(|&(block, _)| entries[block] > 0)
        {
            let cut_short = stop == Some(block) && entries[block] == 1;
            let last = lines.iter().position(&is_stop).filter(|_| cut_short);
            run.extend(&lines[..last.map_or(lines.len(), |last| last + 1)]);
        }
    }

    /// Solves the tree from its leaves inwards. The entry and the exit are one node, its root.
    fn arc_counts(&self, counters: &[i64], stop: Option<usize>) -> Vec<i64> {
        let node = |block| if block == EXIT { ENTRY } else { block };
        let mut counters = counters.iter().copied();
        let mut counts = vec![0; self.arcs.len()];
        let mut surplus = vec![0_i64; self.blocks.len()];
        // How many unsolved arcs each node has, and their indices XORed: with one left, that one's.
        let mut unsolved = vec![(0_usize, 0_usize); self.blocks.len()];
        if let Some(stop) = stop {
            surplus[stop] = -1;
        }
        for (index, arc) in self.arcs.iter().enumerate() {
            let (from, to) = (node(arc.from), node(arc.to));
            if arc.flags & ON_TREE == 0 {
                counts[index] = counters.next().unwrap_or(0);
                surplus[from] = surplus[from].wrapping_sub(counts[index]);
                surplus[to] = surplus[to].wrapping_add(counts[index]);
            } else {
                for end in [from, to] {
                    unsolved[end] = (unsolved[end].0 + 1, unsolved[end].1 ^ index);
                }
            }
        }
        for mut leaf in 0..self.blocks.len() {
            while let (1, index) = unsolved[leaf]
                && leaf != ENTRY
            {
                let (from, to) = (node(self.arcs[index].from), node(self.arcs[index].to));
                let parent = if from == leaf { to } else { from };
                counts[index] = if from == leaf {
                    surplus[leaf]
                } else {
                    surplus[leaf].wrapping_neg()
                };
                surplus[parent] = surplus[parent].wrapping_add(surplus[leaf]);
                unsolved[leaf].0 = 0;
                unsolved[parent] = (unsolved[parent].0 - 1, unsolved[parent].1 ^ index);
                leaf = parent;
            }
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `10: if (a) { 11: b; 12: c; } else { 14: d; } 15: return;`, counted where the arms end.
    fn lines_run(counters: &[i64], stop: u32) -> Vec<u32> {
        let mut graph = Graph::new(6);
        for (from, to, flags) in [
            (0, 2, ON_TREE),
            (2, 3, ON_TREE),
            (2, 4, ON_TREE),
            (3, 5, 0),
            (4, 5, 0),
            (5, 1, ON_TREE),
        ] {
            graph.add_arc(from, to, flags).unwrap();
        }
        for (block, line) in [(2, 10), (3, 11), (3, 12), (4, 14), (5, 15)] {
            graph.add_line(block, line).unwrap();
        }
        let mut run = Vec::new();
        graph.add_lines_run(counters, |&line| line == stop, &mut run);
        run
    }

    #[test]
    fn uncounted_arcs_follow_from_the_counted() {
        assert_eq!(lines_run(&[0, 3], 0), [10, 14, 15]);
        assert_eq!(lines_run(&[1, 0], 0), [10, 11, 12, 15]);
    }

    #[test]
    fn a_crash_keeps_the_lines_before_it_and_none_after() {
        assert_eq!(lines_run(&[0, 0], 11), [10, 11]);
    }
}
