//! What tokens cost.

use std::str::FromStr;

use crate::Model;

/// What a million tokens cost, in the user's currency, written `[PROVIDER/MODEL=]INPUT,OUTPUT`.
#[derive(Debug, Clone, PartialEq)]
pub struct Price {
    pub(crate) model: Option<Model>,
    input: f64,
    output: f64,
}

impl Price {
    /// The cost of some tokens by the model's own price, or else by the price that names no model.
    pub(crate) fn cost(prices: &[Self], model: &Model, input_tokens: u64, output_tokens: u64) -> Option<f64> {
        let last_for = |wanted: Option<&Model>| prices.iter().rfind(|price| price.model.as_ref() == wanted);
        let price = last_for(Some(model)).or_else(|| last_for(None))?;
        Some((price.input * input_tokens as f64 + price.output * output_tokens as f64) / 1e6)
    }
}

impl FromStr for Price {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (model, amounts) = match text.rsplit_once('=') {
            Some((model, amounts)) => (Some(model.parse::<Model>().map_err(|error| error.to_string())?), amounts),
            None => (None, text),
        };
        let amount = |text: &str| {
            text.trim().trim_start_matches('$').parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0)
        };
        match amounts.split_once(',').map(|(input, output)| (amount(input), amount(output))) {
            Some((Some(input), Some(output))) => Ok(Self { model, input, output }),
            _ => Err("expected the prices of a million tokens in and out, such as openai/gpt-4o=2.5,10".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_models_own_price_comes_before_the_general_one() {
        let prices = ["openai/a=2.5,10", "$1, $1"].map(|text| text.parse().unwrap());
        let cost = |prices, model: &str| Price::cost(prices, &model.parse().unwrap(), 2_000_000, 500_000);
        assert_eq!(cost(&prices, "openai/a"), Some(10.0));
        assert_eq!(cost(&prices, "openai/b"), Some(2.5));
        assert_eq!(cost(&prices[..1], "openai/b"), None);
        for bad in ["3", "a=1,2", "1,NaN", "-1,2", "1,2,3"] {
            assert!(bad.parse::<Price>().is_err(), "{bad}");
        }
    }
}
