//! Lays out a graph that is too large for `lattice_layout.rs`.

use super::drawing::Point;

/// Places nodes so that their distances on the page follow their distances in edges (stress majorisation).
/// The best of some seeded tries is turned so that `start` is on the left.
pub fn by_stress(count: usize, edges: &[[usize; 2]], start: usize) -> Vec<Point> {
    let pairs = || (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b);
    let mut hops = vec![vec![f64::INFINITY; count]; count];
    edges.iter().for_each(|&[a, b]| (hops[a][b], hops[b][a]) = (1.0, 1.0));
    for via in 0..count {
        pairs().for_each(|(a, b)| hops[a][b] = hops[a][b].min(hops[a][via] + hops[via][b]));
    }
    hops.iter_mut().flatten().filter(|steps| steps.is_infinite()).for_each(|steps| *steps = 2.0);
    let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1).max(1e-6);
    let settle = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut places: Vec<Point> = (0..count).map(|_| (random.f64() * 4.0, random.f64() * 4.0)).collect();
        for node in (0..count).cycle().take(150 * count).filter(|_| count > 1) {
            let (mut sum, mut weights) = ((0.0, 0.0), 0.0);
            for (other, &there) in places.iter().enumerate().filter(|(other, _)| *other != node) {
                let (here, steps) = (places[node], hops[node][other]);
                let (stretch, weight) = (steps / distance(here, there), steps.powi(-2));
                sum.0 += weight * (there.0 + (here.0 - there.0) * stretch);
                sum.1 += weight * (there.1 + (here.1 - there.1) * stretch);
                weights += weight;
            }
            places[node] = (sum.0 / weights, sum.1 / weights);
        }
        (pairs().map(|(a, b)| (distance(places[a], places[b]) / hops[a][b] - 1.0).powi(2)).sum::<f64>(), places)
    };
    let places = (0..12).map(settle).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    let origin = places[start];
    let mean = places.iter().fold((0.0, 0.0), |sum, at| (sum.0 + at.0 - origin.0, sum.1 + at.1 - origin.1));
    let (sin, cos) = mean.1.atan2(mean.0).sin_cos();
    places.iter().map(|(x, y)| (x * cos + y * sin, y * cos - x * sin)).collect()
}
