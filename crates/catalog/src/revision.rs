//! A run of JSON texts, each written as what differs from the one before. `viewer/revisions.js` in the site reads them.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

/// Both texts are cut at every comma. It is written as a list: the number of pieces in `text`, and then the index and
/// the text of each piece that `before` does not have in that place.
pub struct Revision<'a> {
    pub before: &'a str,
    pub text: &'a str,
}

impl Serialize for Revision<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut before) = (serializer.serialize_seq(None)?, self.before.split_terminator(','));
        list.serialize_element(&self.text.split(',').count())?;
        for (index, piece) in self.text.split(',').enumerate() {
            if before.next() != Some(piece) {
                list.serialize_element(&index)?;
                list.serialize_element(piece)?;
            }
        }
        list.end()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_pieces_that_differ_are_written() {
        let revision = |before, text| json!(Revision { before, text });
        assert_eq!(revision("", "[1,2]"), json!([2, 0, "[1", 1, "2]"]));
        assert_eq!(revision("[1,2,3]", "[1,5,3]"), json!([3, 1, "5"]));
        assert_eq!(revision("[1,2,3]", "[1,2]"), json!([2, 1, "2]"]));
        assert_eq!(revision(r#"",,""#, r#"",,,""#), json!([4, 2, "", 3, "\""]));
    }
}
