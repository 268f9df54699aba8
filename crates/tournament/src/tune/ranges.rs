//! The values that a tuning run may try, and the candidates that it draws from them.

use std::str::FromStr;

use serde_json::json;
use tiltyard_game::{Json, text};
use tiltyard_players::{Params, shuffle_seats};

const MOST_VALUES: usize = 1_000;

/// One parameter's values: `stab=0..1`, `depth=1..9:2` or `mode=bold,shy`.
#[derive(Clone, Debug)]
pub struct ParamRange {
    pub(super) name: String,
    values: Values,
}

#[derive(Clone, Debug, PartialEq)]
enum Values {
    Between { low: f64, high: f64 },
    OneOf(Vec<Json>),
}

impl FromStr for ParamRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) = text.split_once('=').ok_or("write NAME=LOW..HIGH or NAME=A,B,C")?;
        let is_range = values.contains("..") && !values.contains('"');
        let values = if is_range { range(values)? } else { Values::OneOf(list(values)?) };
        match &values {
            Values::OneOf(values) if values.len() < 2 => Err(format!(
                "it needs a range, as in 0..1, or several values, as in 1,2,3. To set one value, write PLAYER@{name}=VALUE"
            )),
            _ => Ok(Self { name: name.trim().to_owned(), values }),
        }
    }
}

fn range(text: &str) -> Result<Values, String> {
    let read = |text: &str| {
        let number = text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15);
        number.ok_or_else(|| format!("{:?} is not a number of at most 15 digits", text::shorten(text, 40)))
    };
    let (ends, step) = text.split_once(':').map_or((text, None), |(ends, step)| (ends, Some(step)));
    let (low, high) = ends.split_once("..").filter(|_| !ends.contains("...")).ok_or("write a range as LOW..HIGH")?;
    let (low, high) = (read(low)?, read(high)?);
    if low >= high {
        return Err("a range goes from the lower number to the higher".into());
    }
    if high - low < 1e-12 {
        return Err("the ends of the range are too close to tell apart".into());
    }
    let Some(step) = step.map(read).transpose()? else { return Ok(Values::Between { low, high }) };
    // A little more, since 0.3 / 0.1 is just under 3.
    let steps = ((high - low) / step + 1e-9).floor();
    if !(step > 0.0 && steps < MOST_VALUES as f64) {
        return Err(format!("the step must be above 0, and give at most {MOST_VALUES} values"));
    }
    Ok(Values::OneOf((0..=steps as u32).map(|count| rounded(low + f64::from(count) * step, step / 1e6)).collect()))
}

fn list(text: &str) -> Result<Vec<Json>, String> {
    let word = |word: &str| match word.trim() {
        "" => Err("a value is missing".to_owned()),
        word if word.contains(['[', '{', '"']) => Err("a list with brackets or quotes must be all JSON".into()),
        word => Params::value(word),
    };
    let values: Vec<Json> =
        serde_json::from_str(&format!("[{text}]")).or_else(|_| text.split(',').map(word).collect())?;
    match values.len() {
        ..=MOST_VALUES => Ok(distinct(values)),
        count => Err(format!("{count} values are more than the limit of {MOST_VALUES}")),
    }
}

/// With no more decimals than show a difference of `precision`, so that people can read and type it.
fn rounded(number: f64, precision: f64) -> Json {
    let decimals = (-precision.log10()).ceil().max(0.0) as usize;
    let number = format!("{number:.decimals$}").parse().unwrap_or(number);
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

fn distinct<T: PartialEq>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    all.into_iter().for_each(|one| distinct.extend((!distinct.contains(&one)).then_some(one)));
    distinct
}

impl ParamRange {
    fn listed(&self) -> Option<&[Json]> {
        if let Values::OneOf(values) = &self.values { Some(values) } else { None }
    }

    fn holds(&self, value: &Json) -> bool {
        match &self.values {
            Values::Between { low, high } => value.as_f64().is_some_and(|value| (*low..=*high).contains(&value)),
            Values::OneOf(values) => values.contains(value),
        }
    }

    /// `count` values, evenly from the first to the last.
    fn spread(&self, count: usize) -> Vec<Json> {
        let value = |index: usize| match &self.values {
            &Values::Between { low, high } => {
                let value = rounded(low + (high - low) * index as f64 / (count - 1) as f64, (high - low) / 100.0);
                if self.holds(&value) { value } else { json!(if 2 * index < count { low } else { high }) }
            }
            Values::OneOf(values) => values[(2 * index + 1) * values.len() / (2 * count)].clone(),
        };
        (0..count).map(value).collect()
    }
}

/// Every combination, if the ranges are all lists and have at most `most`.
pub(super) fn combinations(ranges: &[ParamRange], most: usize) -> Option<Vec<Params>> {
    ranges.iter().try_fold(vec![Params::default()], |so_far, range| {
        let values = range.listed().filter(|values| so_far.len() * values.len() <= most)?;
        let choices = || values.iter().map(|value| Params::from_iter([(range.name.clone(), value.clone())]));
        Some(so_far.iter().flat_map(|params| choices().map(|choice| params.with(&choice))).collect())
    })
}

/// A Latin hypercube of at most `count` candidates: each parameter's values are spread evenly, and paired by lot.
pub(super) fn sample(ranges: &[ParamRange], count: usize, seed: u64) -> Vec<Params> {
    let column = |(range, index): (&ParamRange, u64)| shuffle_seats(range.spread(count), seed.wrapping_add(index));
    let columns: Vec<Vec<Json>> = ranges.iter().zip(0..).map(column).collect();
    let row = |row: usize| {
        ranges.iter().zip(&columns).map(|(range, values)| (range.name.clone(), values[row].clone())).collect()
    };
    distinct((0..count).map(row))
}

/// What `params` has for the ranges' parameters, if all of that is within them.
pub(super) fn within(ranges: &[ParamRange], params: &Params) -> Option<Params> {
    let value = |range: &ParamRange| {
        Some((range.name.clone(), params.get(&range.name).filter(|own| range.holds(own))?.clone()))
    };
    ranges.iter().map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> ParamRange {
        text.parse().unwrap()
    }

    #[test]
    fn ranges_steps_and_lists_give_values_that_people_can_read() {
        for (text, values) in [
            ("a=0..1", json!([0, 0.33, 0.67, 1])),
            ("a=-200..1e2", json!([-200, -100, 0, 100])),
            ("a=0.004..1.006", json!([0.004, 0.34, 0.67, 1.006])),
            ("a=0..0.3:0.1", json!([0, 0.1, 0.2, 0.3])),
            ("a=bold, 2,true,bold,0.5", json!(["bold", 2, true, 0.5])),
            (r#"a=[1,2],[2,1],"x,y","..""#, json!([[1, 2], [2, 1], "x,y", ".."])),
        ] {
            assert_eq!(json!(read(text).spread(4)), values, "{text}");
        }
    }

    #[test]
    fn a_slip_is_named() {
        for (text, said) in [
            ("a", "NAME=LOW..HIGH"),
            ("a=0-1", "needs a range"),
            ("a=1,1", "needs a range"),
            ("a=0...1", "LOW..HIGH"),
            ("a=0,5..1", "not a number"),
            ("a=0..inf", "not a number"),
            ("a=0..NaN", "not a number"),
            ("a=1..0", "lower number"),
            ("a=0..1e-320", "too close"),
            ("a=0..1:0", "above 0"),
            ("a=0..1:-1", "above 0"),
            ("a=0..1e9:1", "at most 1000"),
            ("a=1,,2", "missing"),
            ("a=[1,2],x", "all JSON"),
        ] {
            assert!(text.parse::<ParamRange>().unwrap_err().contains(said), "{text}");
        }
    }

    #[test]
    fn short_lists_are_tried_in_every_combination() {
        let lists = [read("a=1,2,3"), read("b=x,y")];
        assert_eq!(combinations(&lists, 6).map(distinct).map(|all| all.len()), Some(6));
        assert_eq!((combinations(&lists, 5), combinations(&[read("a=0..1")], 99)), (None, None));
    }
}
