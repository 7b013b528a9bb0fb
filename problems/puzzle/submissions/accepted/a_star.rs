// A* on the Manhattan distance, after a parity check.
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::io::Read;

type Board = [u8; 9];

fn steps_between(a: usize, b: usize) -> i32 {
    (a as i32 / 3 - b as i32 / 3).abs() + (a as i32 % 3 - b as i32 % 3).abs()
}

fn estimate(board: &Board) -> i32 {
    (0..9).filter(|&cell| board[cell] != 0).map(|cell| steps_between(cell, board[cell] as usize - 1)).sum()
}

fn is_solvable(board: &Board) -> bool {
    let inversions_at = |cell: usize| board[cell..].iter().filter(|&&later| later != 0 && later < board[cell]).count();
    (0..9).map(inversions_at).sum::<usize>() % 2 == 0
}

fn fewest_moves(start: Board) -> i32 {
    let mut done = HashSet::new();
    let mut open = BinaryHeap::new();
    if is_solvable(&start) {
        open.push((Reverse(estimate(&start)), 0, start));
    }
    while let Some((Reverse(bound), moves, board)) = open.pop() {
        if bound == moves {
            return moves;
        }
        if !done.insert(board) {
            continue;
        }
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        for cell in (0..9).filter(|&cell| steps_between(cell, blank) == 1) {
            let mut next = board;
            next.swap(blank, cell);
            if !done.contains(&next) {
                open.push((Reverse(moves + 1 + estimate(&next)), moves + 1, next));
            }
        }
    }
    -1
}

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut start = [0; 9];
    for (tile, word) in start.iter_mut().zip(text.split_whitespace()) {
        *tile = word.parse().unwrap();
    }
    println!("{}", fewest_moves(start));
}
