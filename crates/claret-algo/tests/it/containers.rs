use claret::Queue;
use claret_algo::prelude::*;

#[test]
fn either_half_of_a_split_buffer_is_an_input_or_an_output() {
    let queue = Queue::best().unwrap();
    let mut numbers = queue.upload(&[1, 2, 3, 0, 0, 0]).unwrap();
    let (front, mut back) = numbers.split_at_mut(3).unwrap();
    let squares = front.iter().zip(&front).map(|(a, b)| a * b);
    squares.collect_into(&queue, &mut back).unwrap();
    assert_eq!(queue.download(&numbers).unwrap(), [1, 2, 3, 1, 4, 9]);
}

#[cfg(feature = "ndarray")]
#[test]
fn an_array_is_an_input_or_an_output() {
    let queue = Queue::best().unwrap();
    let numbers = queue.upload(&[1, 2, 3, 4, 5, 6]).unwrap();
    let grid = claret::DeviceArray::from_buffer(numbers, (2, 3)).unwrap();
    let mut result = queue.zeroed_array((2, 3)).unwrap();
    let squares = grid.iter().zip(&grid).map(|(a, b)| a * b);
    squares.collect_into(&queue, &mut result).unwrap();
    assert_eq!(queue.download(&result).unwrap(), [1, 4, 9, 16, 25, 36]);
}
