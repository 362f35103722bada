//! The bodies that an agent practises with, and is examined with.

use crate::{
    math::random::Stream,
    settings::{
        Actuator::{self, Down, Left, Right, Up},
        Body, Fault,
    },
};

/// The bodies that a fault leaves. One that is listed twice is twice as likely.
pub(super) fn bodies(fault: Fault) -> Vec<Body> {
    let (whole, all) = (Body::WHOLE, Actuator::ALL);
    match fault {
        Fault::Dead => all.map(|actuator| whole.without(actuator)).to_vec(),
        Fault::Swapped => {
            (0..4).flat_map(|a| (0..a).map(move |b| whole.swapped(all[a], all[b]))).collect()
        }
        // Three kinds, each as likely: two dead, both axes reversed, and a quarter turn.
        Fault::Unseen => {
            let two_dead = [[Up, Left], [Up, Right], [Down, Left], [Down, Right]];
            let [turned, back] = [[Right, Left, Up, Down], [Left, Right, Down, Up]];
            let two_dead = two_dead.map(|[a, b]| whole.without(a).without(b));
            let reversed = [whole.swapped(Up, Down).swapped(Left, Right); 4];
            [two_dead, reversed, [turned, back, turned, back].map(|ways| Body(ways.map(Some)))]
                .concat()
        }
    }
}

/// No fault 1 time in 15, a dead actuator 8 times, and two swapped 6 times.
pub(super) fn for_practice(stream: &mut Stream) -> Body {
    match stream.below(15) as usize {
        0 => Body::WHOLE,
        draw @ ..=8 => bodies(Fault::Dead)[draw % 4],
        draw => bodies(Fault::Swapped)[draw - 9],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fault_leaves_a_route_and_the_unseen_are_never_practised() {
        let mut stream = Stream::new(0, "test");
        let practised = Vec::from_iter((0..1000).map(|_| for_practice(&mut stream)));
        for fault in Fault::ALL {
            for body in bodies(fault) {
                assert_eq!(body.lost_axis(), None);
                assert_eq!(practised.contains(&body), fault != Fault::Unseen);
            }
        }
    }
}
