//! A model that writes a bot and repairs it.

use tiltyard_llm::{Commission, Draft, Error, Models, Work};

use crate::stand_in::{FORMATS, Reply, StandIn};
use crate::table::{AMPLE, model, settings};

fn commission(server: &StandIn, format: &str, repairs: u32) -> Result<Work, Error> {
    Commission { brief: "Write a bot.", repairs, time: AMPLE }.place(
        &Models::new(settings(server)),
        &model(format),
        |code| {
            Ok(Draft {
                code: Some(code.to_owned()),
                problem: (code != "good").then(|| format!("bot.js:1: {code} is wrong")),
            })
        },
    )
}

#[test]
fn faults_go_back_until_a_draft_passes() {
    for format in FORMATS {
        let replies = [Reply::text("bad ```"), Reply::CutOff("good".to_owned()), Reply::text("good")];
        let server = StandIn::saying(replies);
        let work = commission(&server, format, 5).unwrap();
        assert_eq!((work.draft.code.as_deref(), work.draft.problem, work.repairs), (Some("good"), None, 2));

        let asked = server.requests();
        assert_eq!((asked[0].prompt.as_str(), asked[0].system.as_str()), ("Write a bot.", ""));
        assert!(
            asked[1].prompt.contains("````js\nbad ```\n````") && asked[1].prompt.contains("bot.js:1: bad ``` is wrong")
        );
        assert!(asked[2].prompt.contains("is wrong") && asked[2].prompt.contains("cut off at the token limit"));
    }
}

#[test]
fn repairs_run_out_and_leave_the_last_code() {
    let server = StandIn::saying([Reply::text("bad"), Reply::text("worse"), Reply::Filtered]);
    let work = commission(&server, "openai", 2).unwrap();
    assert_eq!((work.draft.code.as_deref(), work.repairs, work.calls.len()), (Some("worse"), 2, 3));
    assert_eq!(work.draft.problem.as_deref(), Some("bot.js:1: worse is wrong"));
}
