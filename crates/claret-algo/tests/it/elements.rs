//! Structs, vectors and arrays as the elements of chains.

#![forbid(unsafe_code)]

use claret::vector::{Float3, Uchar2, Vector};
use claret::{Element, ErrorKind};
use claret_algo::Value;
use claret_algo::prelude::*;
use claret_kernel::device;

use crate::bad_input::{assert_invalid, assert_refused};
use crate::support::{assert_same, main_paths, queue, running, values};

/// It has numbers of three sizes, a vector with a spare lane, an array and another struct.
#[device]
#[derive(Clone, Copy, Debug, PartialEq, Element, Value)]
#[repr(C)]
struct Body {
    place: Float3,
    id: u64,
    charge: Charge,
    tags: [u8; 4],
}

#[device]
#[derive(Clone, Copy, Debug, PartialEq, Element, Value)]
#[repr(transparent)]
struct Charge(i32);

#[device]
fn drift(mut body: Body, by: Float3) -> Body {
    for tag in body.tags {
        if tag > 100 {
            body.place += by;
        }
    }
    body.charge = Charge(-body.charge.0);
    body
}

/// The later of two with the greatest charge, which is associative and does not commute.
#[device]
fn stronger(earlier: Body, later: Body) -> Body {
    if later.charge.0 >= earlier.charge.0 {
        later
    } else {
        earlier
    }
}

fn bodies(len: usize) -> Vec<Body> {
    let body = |(id, word): (usize, u32)| {
        let tags = word.to_le_bytes();
        Body {
            place: Float3::new(tags[0].into(), tags[1].into(), tags[2].into()),
            id: id as u64 | 1 << 40,
            charge: Charge(word as i32 >> 23),
            tags,
        }
    };
    values(5, len).into_iter().enumerate().map(body).collect()
}

#[test]
fn structs_are_mapped_filtered_scanned_and_sorted() {
    let all = bodies(9003);
    let (host, by) = (&all[3..], Float3::new(1.0, -2.0, 0.5));
    let weakest = Body {
        charge: Charge(i32::MIN),
        ..host[0]
    };
    for case in main_paths() {
        let (queue, name) = (&case.queue, &case.name);
        let mut buffer = queue.upload(&all).unwrap();
        let mut x = buffer.slice_mut(3..).unwrap();

        let odd = x.iter().filter(|body| (body.tags[3] & 1).eq(1));
        let moved = odd
            .map(|body| drift::on_device(body, by))
            .collect(queue)
            .unwrap();
        let odd = host.iter().filter(|body| body.tags[3] & 1 == 1);
        let expected: Vec<_> = odd.map(|&body| drift(body, by)).collect();
        assert_same(&queue.download(&moved).unwrap(), &expected, name);

        let copied = x.iter().rev().collect(queue).unwrap();
        let expected: Vec<_> = host.iter().rev().copied().collect();
        assert_same(&queue.download(&copied).unwrap(), &expected, name);

        let leaders = x
            .iter()
            .scan(queue, op::custom(weakest, stronger::on_device));
        let expected = running(host.iter().copied(), stronger);
        assert_same(&queue.download(&leaders.unwrap()).unwrap(), &expected, name);

        let mut places = range(0..host.len() as u16).collect(queue).unwrap();
        x.sort_pairs_by(queue, &mut places, |a, b| a.charge.0.lt(b.charge.0))
            .unwrap();
        let mut order: Vec<_> = (0..host.len() as u16).collect();
        order.sort_by_key(|&at| host[at as usize].charge.0);
        assert_same(&queue.download(&places).unwrap(), &order, name);
        let sorted = order.iter().map(|&at| &host[at as usize]);
        let expected: Vec<_> = all[..3].iter().chain(sorted).copied().collect();
        assert_same(&queue.download(&buffer).unwrap(), &expected, name);
    }
}

#[test]
fn structs_are_gathered_scattered_updated_and_reversed() {
    let (queue, host) = (queue(), bodies(5));
    let mut x = queue.upload(&host).unwrap();
    let places = queue.upload(&[4u32, 9, 0]).unwrap();
    let picked = places.iter().gather_or(&x, host[2]).collect(queue).unwrap();
    assert_eq!(
        queue.download(&picked).unwrap(),
        [host[4], host[2], host[0]]
    );

    let scattered = places.iter().zip(&picked).scatter(queue, &mut x);
    assert_refused(scattered, ErrorKind::OutOfBounds, "scatter index 9");
    assert_eq!(queue.download(&x).unwrap(), host);

    let renamed = |body: BodyExpr| BodyExpr {
        id: body.id + 1,
        ..body
    };
    x.slice_mut(1..2).unwrap().update(queue, renamed).unwrap();
    x.reverse(queue).unwrap();
    let second = Body {
        id: host[1].id + 1,
        ..host[1]
    };
    assert_eq!(
        queue.download(&x).unwrap(),
        [host[4], host[3], host[2], second, host[0]]
    );
}

#[test]
fn vectors_work_lane_by_lane_and_their_spare_lane_is_cleared() {
    let queue = queue();
    let host: Vec<_> = bodies(3001).iter().map(|body| body.place).collect();
    let x = queue.upload(&host).unwrap();
    let mut out = queue.filled(u32::MAX, 4 * host.len()).unwrap();
    let by = Float3::new(1.0, 2.0, 3.0);
    let changed = x.iter().map(|v| (v - by) * v[2] + -v / 2.0);
    changed
        .collect_into(queue, &mut out.cast_mut::<Float3>().unwrap())
        .unwrap();
    let lanes = |&v: &Float3| (v - by) * v.z + -v / 2.0;
    let expected = host
        .iter()
        .map(lanes)
        .flat_map(|v| [v.x, v.y, v.z, 0.0].map(f32::to_bits));
    assert_same(
        &queue.download(&out).unwrap(),
        &Vec::from_iter(expected),
        "lanes",
    );
    let total = host.iter().fold(Float3::splat(0.0), |sum, &v| sum + v);
    assert_eq!(x.iter().sum(queue).unwrap(), total);
}

#[test]
fn a_sum_of_integer_vectors_fails_if_a_lane_does_not_fit() {
    let x = queue().filled(Uchar2::new(1, 100), 3).unwrap();
    assert_eq!(
        x.iter().take(2).sum(queue()).unwrap(),
        Vector::from_array([2, 200])
    );
    assert_invalid(x.iter().take(3).sum(queue()), "does not fit in u8");
}

#[test]
fn a_packed_struct_is_refused() {
    #[derive(Clone, Copy, Debug, Element, Value)]
    #[repr(C, packed)]
    struct Packed {
        flag: u8,
        count: u32,
    }
    let x = queue().zeroed::<Packed>(2).unwrap();
    assert_invalid(
        x.iter().map(|it| it.count).collect(queue()),
        "`Packed` is packed",
    );
}

/// See `CompilerBug::CrashesOnStridedArguments`.
#[test]
fn the_fields_of_an_arrays_elements_go_straight_to_built_in_functions() -> claret::Result<()> {
    let queue = queue();
    let element = |at: u16| [at % 7, 3, (at % 5).pow(2)].map(f32::from);
    let host: Vec<_> = (0..9000).map(element).collect();
    let mixed: Vec<_> = host.iter().map(|[a, b, c]| a.max(*b) + c.sqrt()).collect();
    let x = claret::DeviceArray::upload(queue, [90, 100], &host)?;
    let mix = |[a, b, c]: [Expr<f32>; 3]| a.max(b) + c.sqrt();

    let inner = x.slice_axes((.., 1..))?.map(mix).collect(queue)?;
    let expected: Vec<_> = mixed
        .chunks(100)
        .flat_map(|row| row[1..].to_vec())
        .collect();
    assert_eq!(queue.download(&inner)?, expected);
    let sums = (0..100).map(|column| mixed[column..].iter().step_by(100).sum::<f32>());
    assert_eq!(
        queue.download(&x.map(mix).sum_axis(queue, 0)?)?,
        Vec::from_iter(sums)
    );
    Ok(())
}
