//! `stream plain|coloured FILE` scans and renders a reply in pieces of 20 characters, as the engine
//! does, and prints the milliseconds that the best of a few rounds took. `stream whole FILE` renders it
//! in one piece, and prints the time of each round, of which the first loads the grammar.

use std::{env, fs, hint::black_box, time::Instant};

use actions::{Piece, Scanner};
use anyhow::{Result, bail, ensure};
use markdown::Document;

const PIECE: usize = 20;
const ROUNDS: usize = 3;

fn main() -> Result<()> {
    let [_, mode, file] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("Usage: stream plain|coloured|whole FILE");
    };
    let text = fs::read_to_string(file)?;
    if mode == "whole" {
        for _ in 0..=ROUNDS {
            let began = Instant::now();
            let blocks = markdown::render(&text);
            println!("{}", began.elapsed().as_secs_f64() * 1000.0);
            ensure!(blocks.iter().any(|it| it.html.contains("<span")), "Nothing has a colour.");
        }
        return Ok(());
    }
    let letters: Vec<char> = text.chars().collect();
    let pieces: Vec<String> = letters.chunks(PIECE).map(String::from_iter).collect();
    let rounds = (0..ROUNDS).map(|_| {
        let began = Instant::now();
        stream(&pieces, mode == "coloured");
        began.elapsed()
    });
    println!("{}", rounds.min().unwrap_or_default().as_secs_f64() * 1000.0);
    Ok(())
}

fn stream(pieces: &[String], coloured: bool) {
    let (mut scanner, document) = (Scanner::default(), Document::streaming());
    let mut document = if coloured { document } else { document.without_colours() };
    let mut render = |scanned: Vec<Piece>| {
        for piece in scanned {
            if let Piece::Text(text) = piece {
                black_box(document.push(&text));
            }
        }
    };
    pieces.iter().for_each(|piece| render(scanner.push(piece)));
    render(scanner.finish());
    black_box(document.finish());
}
