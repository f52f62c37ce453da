//! A motion as the page edits it, and its way back into the file's text.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::arrange::{Source, arrange_approach, arrange_keyframes, sources};
use super::fields::edits;
use super::layout::{Layout, Numbers, SECONDS, Scalar, Section};
use super::lines::{newline, splice};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A round of edits removes one value of an inline table, which has fewer than this.
const MAX_ROUNDS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The text that the edits are applied to: the file as the page has last seen it.
    base: String,
    /// The keys at the top of the file.
    settings: BTreeMap<String, Scalar>,
    approach: Option<Numbers>,
    keyframes: Vec<DraftKeyframe>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct DraftKeyframe {
    /// The page's name for it, which a job hands back.
    #[serde(default)]
    id: String,
    #[serde(flatten)]
    source: Source,
    seconds: f64,
    angles: Numbers,
}

/// Does `work` on a text without its byte-order mark and with all lines ended, and undoes both.
fn with_plain_text(text: &str, work: impl FnOnce(&str) -> Result<String>) -> Result<String> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let (mark, result) = (&text[..text.len() - body.len()], work(&plain(text))?);
    let added = if body.ends_with('\n') { "" } else { newline(body) };
    Ok(format!("{mark}{}", result.strip_suffix(added).unwrap_or(&result)))
}

fn plain(text: &str) -> String {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    body.to_owned() + if body.ends_with('\n') { "" } else { newline(body) }
}

fn scalars(numbers: &Numbers) -> impl Iterator<Item = (&str, Scalar)> {
    numbers.iter().map(|(key, &number)| (key.as_str(), Scalar::Number(number)))
}

impl Draft {
    /// The text must be that of a valid motion.
    pub fn parse(text: &str) -> Result<Self> {
        let plain = plain(text);
        let Layout { settings, approach, keyframes } = Layout::parse(&plain)?;
        let keyframe = |(section, source): (&Section, Source)| {
            let mut angles = section.numbers();
            let seconds = angles.remove(SECONDS).context("a keyframe has no `seconds`")?;
            Ok(DraftKeyframe { id: String::new(), source, seconds, angles })
        };
        Ok(Self {
            base: text.to_owned(),
            settings: settings.fields.into_iter().map(|field| (field.key, field.value)).collect(),
            approach: approach.as_ref().map(Section::numbers),
            keyframes: keyframes
                .iter()
                .zip(sources(&plain)?)
                .map(keyframe)
                .collect::<Result<_>>()?,
        })
    }

    /// The base text with the edits. Lines that they do not concern stay as they are.
    pub fn to_text(&self) -> Result<String> {
        ensure!(!self.keyframes.is_empty(), "a motion needs at least one keyframe");
        with_plain_text(&self.base, |text| {
            let sources = Vec::from_iter(self.keyframes.iter().map(|keyframe| &keyframe.source));
            let text = arrange_keyframes(text, &sources)?;
            self.write_values(arrange_approach(&text, self.approach.is_some())?)
        })
    }

    fn write_values(&self, mut text: String) -> Result<String> {
        for _ in 0..MAX_ROUNDS {
            let layout = Layout::parse(&text)?;
            ensure!(layout.keyframes.len() == self.keyframes.len(), "a keyframe's text is not one");
            let settings = self.settings.iter().map(|(key, value)| (key.as_str(), value.clone()));
            let mut splices = edits(&text, &layout.settings, &Vec::from_iter(settings));
            if let Some(section) = &layout.approach {
                let wanted = Vec::from_iter(self.approach.iter().flat_map(scalars));
                splices.extend(edits(&text, section, &wanted));
            }
            for (section, keyframe) in layout.keyframes.iter().zip(&self.keyframes) {
                let seconds = [(SECONDS, Scalar::Number(keyframe.seconds))];
                let wanted = Vec::from_iter(seconds.into_iter().chain(scalars(&keyframe.angles)));
                splices.extend(edits(&text, section, &wanted));
            }
            if splices.is_empty() {
                return Ok(text);
            }
            text = splice(&text, splices);
        }
        bail!("the draft has a key or a value that no motion's file can hold")
    }

    /// This draft with the numbers of another, which has as many keyframes.
    pub fn with_numbers_of(&self, other: Self) -> Self {
        let keyframe = |(ours, theirs): (&DraftKeyframe, DraftKeyframe)| DraftKeyframe {
            seconds: theirs.seconds,
            angles: theirs.angles,
            ..ours.clone()
        };
        let keyframes = self.keyframes.iter().zip(other.keyframes).map(keyframe).collect();
        Self { approach: other.approach, keyframes, ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    const WAVE: &str = "# A wave.\n\n# Up.\n[[Keyframe]]\nseconds = 0.50  # slowly\nKnee = -60\n\
        [Keyframe.gain]\nknee = 2\n\n# Down.\n[[Keyframe]]\nseconds = 1\nelbow = -5.0     # bent\n\n\
        [approach]\naim = 1\n# The end.\n";

    fn edited(text: &str, edit: impl FnOnce(&mut Draft)) -> String {
        let mut draft = Draft::parse(text).unwrap();
        edit(&mut draft);
        draft.to_text().unwrap()
    }

    fn new_keyframe() -> DraftKeyframe {
        let source = Source { origin: None, text: String::new(), gains: Numbers::new() };
        DraftKeyframe { id: String::new(), source, seconds: 2.0, angles: Numbers::new() }
    }

    #[test]
    fn an_edit_changes_only_its_value() {
        for (mark, line_end) in [("", "\n"), (BYTE_ORDER_MARK, "\r\n")] {
            let text = format!("{mark}{}", WAVE.replace('\n', line_end));
            let new = edited(&text, |draft| {
                draft.keyframes[0].angles.insert("knee".to_owned(), -70.0);
                draft.keyframes[1].angles.insert("elbow".to_owned(), -12.25);
            });
            assert_eq!(new, text.replace("-60", "-70").replace("-5.0     #", "-12.25   #"));
        }
    }

    #[test]
    fn a_keyframe_moves_with_its_comments_and_gains_but_not_with_the_files_heading() {
        let expected = "# A wave.\n\n# Down.\n[[Keyframe]]\nseconds = 1\nelbow = -5.0     # bent\n\n\
            # Up.\n[[Keyframe]]\nseconds = 0.50  # slowly\nKnee = -60\n[Keyframe.gain]\nknee = 2\n\n\
            [[Keyframe]]\nseconds = 2\n\n[approach]\naim = 1\n# The end.\n";
        let new = edited(WAVE, |draft| {
            draft.keyframes.swap(0, 1);
            draft.keyframes.push(new_keyframe());
        });
        assert_eq!(new, expected);
    }

    #[test]
    fn inline_keyframes_can_be_edited() {
        let text = "version = 1\nkeyframe = [{ seconds = 1, knee = -5 }]\n";
        assert_eq!(edited(text, |_| {}), text);
        let new = edited(text, |draft| draft.keyframes[0].seconds = 2.0);
        assert_eq!(new, text.replace("seconds = 1", "seconds = 2"));
        let new = edited(text, |draft| {
            draft.keyframes[0].angles = [("toe".to_owned(), 3.0)].into();
            draft.keyframes.push(new_keyframe());
        });
        let list = "[\n  { seconds = 1, toe = 3 },\n  { seconds = 2 },\n]";
        assert_eq!(new, format!("version = 1\nkeyframe = {list}\n"));
    }

    #[test]
    fn an_approach_is_edited_in_the_form_that_it_has() {
        let keyframe = "\n[[keyframe]]\nseconds = 1";
        for (before, after) in [
            ("approach.aim = 1 # mine\n", "approach.aim = 1 # mine\napproach.spread = 2\n"),
            ("approach = { aim = 1 } # mine\n", "approach = { aim = 1, spread = 2 } # mine\n"),
            ("[approach]\n  aim = 1 # mine\n", "[approach]\n  aim = 1 # mine\n  spread = 2\n"),
        ] {
            let text = format!("{before}{keyframe}");
            let new = edited(&text, |draft| {
                draft.approach.as_mut().unwrap().insert("spread".to_owned(), 2.0);
            });
            assert_eq!(new, format!("{after}{keyframe}"));
            let other = Some(Numbers::from([("spread".to_owned(), 2.0)]));
            let new = edited(&text, |draft| draft.approach.clone_from(&other));
            assert_eq!(Draft::parse(&new).unwrap().approach, other);
            let plain = edited(&text, |draft| draft.approach = None);
            assert_eq!(plain.trim_start(), format!("# mine\n{keyframe}"));
        }
    }

    fn edit_at_random(draft: &mut Draft, rng: &mut Pcg64Mcg) {
        let keyframes = &mut draft.keyframes;
        let [index, other] = [(); 2].map(|()| rng.random_range(0..keyframes.len()));
        let key = ["knee", "toe", "elbow"][rng.random_range(0..3)].to_owned();
        let number = f64::from(rng.random_range(0..99));
        match rng.random_range(0..10) {
            0 => _ = keyframes[index].angles.insert(key, number),
            1 => _ = keyframes[index].angles.remove(&key),
            2 if keyframes.len() > 1 => _ = keyframes.remove(index),
            3 => keyframes.swap(index, other),
            4 => keyframes.insert(other, keyframes[index].clone()),
            5 => keyframes.insert(index, new_keyframe()),
            6 => draft.approach = None,
            7 => draft.approach = Some([("spread".to_owned(), number)].into()),
            8 => _ = draft.settings.insert("posture".to_owned(), Scalar::Text("left".to_owned())),
            _ => draft.settings.clear(),
        }
    }

    #[test]
    fn random_edits_of_any_form_are_written_exactly_and_keep_every_comment() {
        let texts = [
            WAVE,
            "# a\n[[keyframe]]\nseconds=1 # b\n# c\n[[keyframe]]\n  seconds = 2\n# d\n  gain = {knee=1}\n# e",
            "\u{feff}Keyframe = [ # a\r\n # b\r\n {knee=1,seconds=1,toe=2} # c\r\n , {seconds=2, gain.knee=2}, \
             {seconds=3,\r\n knee=1, # d\r\n toe=3 # e\r\n}] # f\r\napproach={} # g\r\n",
            "approach.aim=1 # a\nposture='BACK' # b\n\n# c\n[[keyframe]]\n\"seconds\"=+1\n",
        ];
        let values = |draft: Draft| {
            let keyframes = draft.keyframes.into_iter();
            let keyframes = keyframes.map(|each| (each.seconds, each.angles, each.source.gains));
            (draft.settings, draft.approach, Vec::from_iter(keyframes))
        };
        let mut rng = Pcg64Mcg::seed_from_u64(0);
        for original in texts.into_iter().cycle().take(400) {
            let mut text = original.to_owned();
            for _ in 0..5 {
                let mut draft = Draft::parse(&text).unwrap();
                (0..3).for_each(|_| edit_at_random(&mut draft, &mut rng));
                text = draft.to_text().unwrap();
                assert_eq!(values(Draft::parse(&text).unwrap()), values(draft), "{text}");
            }
            let mut comments = original.lines().filter_map(|line| Some(&line[line.find('#')?..]));
            assert!(comments.all(|comment| text.contains(comment)), "{text}");
        }
    }
}
