//! Adds, moves and removes whole keyframes and the approach in a motion's text.
//!
//! Nobody can tell what a comment is about, so none is ever removed. Those that touch a keyframe
//! move with it, and stay behind as a paragraph of their own when it goes.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::fields::assignment;
use super::layout::{Form, Layout, Numbers, SECONDS, Scalar};
use super::lines::{
    comment_length, comments, final_blank_line, is_comment, line_start, newline, next_token,
    splice, whole_lines,
};

/// Where a keyframe's lines come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Its place in the text that is being edited, if it has one.
    pub origin: Option<usize>,
    /// For one without: the lines of the keyframe that it copies or brings back, if any.
    pub text: String,
    pub gains: Numbers,
}

/// Each keyframe's source in a text.
pub fn sources(text: &str) -> Result<Vec<Source>> {
    let (text, layout) = with_whole_lines(text)?;
    let blocks = blocks(&text, &layout).into_iter().zip(layout.keyframes).enumerate();
    Ok(Vec::from_iter(blocks.map(|(index, (block, keyframe))| Source {
        origin: Some(index),
        text: text[block].to_owned(),
        gains: keyframe.gains,
    })))
}

/// The text with these keyframes. Their numbers are still those of their sources.
pub fn arrange_keyframes(text: &str, wanted: &[&Source]) -> Result<String> {
    let count = Layout::parse(text)?.keyframes.len();
    if wanted.iter().map(|source| source.origin).eq((0..count).map(Some)) {
        return Ok(text.to_owned());
    }
    let (text, layout) = &with_whole_lines(text)?;
    let (blocks, newline) = (blocks(text, layout), newline(text));
    let approach = layout.approach.as_ref().map(|approach| approach.span.start);
    ensure!(
        blocks.iter().all(|block| approach.is_none_or(|start| !block.contains(&start))),
        "`[approach]` stands between a keyframe and its gains; move it in a text editor first"
    );
    let starts = blocks.iter().map(|block| block.start).chain([text.len()]);
    let ends = [0].into_iter().chain(blocks.iter().map(|block| block.end));
    let mut gaps = Vec::from_iter(ends.zip(starts).map(|(from, to)| text[from..to].to_owned()));

    // A run is a keyframe of the text and the new ones after it. The first has only new ones.
    let (mut runs, mut is_kept) = (vec![Vec::new()], vec![false; count]);
    for source in wanted {
        match source.origin.filter(|&origin| is_kept.get(origin) == Some(&false)) {
            Some(origin) => {
                is_kept[origin] = true;
                runs.push(vec![text[blocks[origin].clone()].to_owned()]);
            }
            None => {
                let block = new_block(text, layout, source);
                take_back_comments(&mut gaps, &comments(&block), newline);
                runs.last_mut().expect("there is a first run").push(block);
            }
        }
    }

    let is_spaced = layout.keyframes[0].form == Form::Header;
    let (mut result, mut runs) = (gaps[0].clone(), runs.into_iter());
    for (slot, (block, gap)) in blocks.into_iter().zip(&gaps[1..]).enumerate() {
        let own = &text[block];
        let filling = runs.by_ref().take(usize::from(slot == 0) + usize::from(is_kept[slot]));
        let filling = Vec::from_iter(filling.flatten());
        for (index, block) in filling.iter().enumerate() {
            if is_spaced && (index > 0 || is_comment(block) && block != own) {
                end_paragraph(&mut result, newline);
            }
            result += block;
        }
        if !is_kept[slot] {
            leave_comments(&mut result, own, gap, slot + 1 == count, newline);
        }
        result += gap;
    }
    Ok(result)
}

/// The text with or without an approach. A new one is empty.
pub fn arrange_approach(text: &str, is_wanted: bool) -> Result<String> {
    let (layout, newline) = (Layout::parse(text)?, newline(text));
    Ok(match &layout.approach {
        None if is_wanted => {
            // A header before inline keyframes would make them a part of the approach.
            let (before, after) = text.split_at(match layout.keyframes[0].form {
                Form::Header => blocks(text, &layout)[0].start,
                _ => text.len(),
            });
            let mut result = before.to_owned();
            end_paragraph(&mut result, newline);
            let gap = if after.is_empty() { "" } else { newline };
            format!("{result}[approach]{newline}{gap}{after}")
        }
        // One of dotted keys goes with its last value.
        Some(approach) if !is_wanted && approach.form != Form::Bare => {
            let lines = whole_lines(text, &approach.span);
            let (mut result, rest) = (text[..lines.start].to_owned(), &text[lines.end..]);
            leave_comments(&mut result, &text[lines], rest, true, newline);
            result + rest
        }
        _ => text.to_owned(),
    })
}

/// Gives each inline keyframe lines of its own and a comma, so that it can be moved as lines.
fn with_whole_lines(text: &str) -> Result<(String, Layout)> {
    let (layout, newline, mut splices) = (Layout::parse(text)?, newline(text), Vec::new());
    for keyframe in layout.keyframes.iter().filter(|keyframe| keyframe.form == Form::Inline) {
        let Range { start, end } = keyframe.span;
        if !text[line_start(text, start)..start].trim().is_empty() {
            splices.push((text[..start].trim_end().len()..start, format!("{newline}  ")));
        }
        let is_on_its_line = |position: usize| !text[end..position].contains('\n');
        let mut next = next_token(text, end);
        let comma = text[next..].starts_with(',').then_some(next);
        if !comma.is_some_and(is_on_its_line) {
            splices.push((end..end, ",".to_owned()));
            splices.extend(comma.map(|comma| (comma..comma + 1, String::new())));
        }
        next = comma.map_or(next, |comma| next_token(text, comma + 1));
        if text[next..].starts_with(']') && is_on_its_line(next) {
            splices.push((next..next, newline.to_owned()));
        }
    }
    let text = splice(text, splices);
    let layout = Layout::parse(&text)?;
    Ok((text, layout))
}

/// Each keyframe's lines, with the comments directly above and below them.
fn blocks(text: &str, layout: &Layout) -> Vec<Range<usize>> {
    let block = |(index, lines): (usize, Range<usize>)| {
        let above = lines.start - comment_length(text[..lines.start].split_inclusive('\n').rev());
        let below = lines.end + comment_length(text[lines.end..].split_inclusive('\n'));
        // Without a blank line above it, a comment on the first keyframe is the file's heading.
        let is_heading = index == 0 && final_blank_line(&text[..above]).is_none();
        let is_on_next = text[below..].lines().next().is_some_and(|line| !line.trim().is_empty());
        (if is_heading { lines.start } else { above })..if is_on_next { lines.end } else { below }
    };
    let lines = layout.keyframes.iter().map(|keyframe| whole_lines(text, &keyframe.span));
    lines.enumerate().map(block).collect()
}

/// The lines of a keyframe that the text does not have, written as its keyframes are.
fn new_block(text: &str, layout: &Layout, source: &Source) -> String {
    let (first, newline) = (&layout.keyframes[0], newline(text));
    let own = &text[first.span.clone()];
    let opening = own.split_inclusive("]]").next().filter(|_| first.form == Form::Header);
    let lines = String::from_iter(source.text.lines().flat_map(|line| [line, newline]));
    if lines[next_token(&lines, 0)..].starts_with(opening.unwrap_or("{")) {
        return lines;
    }
    let gain =
        |(key, &gain): (&String, _)| format!("gain.{}", assignment(key, &Scalar::Number(gain)));
    let values = [format!("{SECONDS} = 1")].into_iter().chain(source.gains.iter().map(gain));
    let (comments, values) = (comments(&lines), Vec::from_iter(values));
    match opening {
        Some(header) => format!("{comments}{header}{newline}{}{newline}", values.join(newline)),
        None => format!("{comments}  {{ {} }},{newline}", values.join(", ")),
    }
}

fn end_paragraph(text: &mut String, newline: &str) {
    if !text.is_empty() && final_blank_line(text).is_none() {
        *text += newline;
    }
}

/// Appends what stays of `removed` lines. After them come `rest` and, unless `is_last`, a keyframe.
fn leave_comments(text: &mut String, removed: &str, rest: &str, is_last: bool, newline: &str) {
    let ends_paragraph = rest.lines().next().map_or(is_last, |line| line.trim().is_empty());
    let comments = comments(removed);
    if !comments.is_empty() {
        end_paragraph(text, newline);
        text.extend([comments.as_str(), if ends_paragraph { "" } else { newline }]);
    } else if ends_paragraph {
        text.truncate(text.len() - final_blank_line(text).unwrap_or(0));
    }
}

/// A keyframe that is brought back has its comments again, so the paragraph that it left can go.
fn take_back_comments(gaps: &mut [String], comments: &str, newline: &str) {
    let paragraph = format!("{newline}{comments}");
    let found = gaps.iter_mut().filter(|_| !comments.is_empty()).find_map(|gap| {
        let start = gap.find(&paragraph)?;
        let range = start..start + paragraph.len();
        let is_whole = line_start(gap, start) == start
            && gap[range.end..].lines().next().is_none_or(str::is_empty);
        is_whole.then_some((gap, range))
    });
    if let Some((gap, range)) = found {
        gap.drain(range);
    }
}
