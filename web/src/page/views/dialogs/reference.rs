use wavestart::abi::Rule;
use wavestart_web::protocol::Request;
use yew::prelude::*;

use super::{Sender, go, use_loaded};
use crate::page::glue;
use crate::page::views::ui::{count, heading};
use crate::page::views::{kernels, text};

/// So few matches are shown open.
const FEW: usize = 3;

#[component]
pub fn Reference(Sender { send }: &Sender) -> Html {
    let search = use_state(String::new);
    let examples = use_loaded((), |()| glue::ask::<Vec<(String, String)>>(Request::Examples));
    let wanted = search.to_ascii_lowercase();
    let matches = |rule: &Rule| {
        let all: String =
            rule.paragraphs().chain([format!(" {} {}", rule.id(), rule.title())]).collect();
        let all = all.to_ascii_lowercase();
        wanted.split_whitespace().all(|word| all.contains(word))
    };
    let chapters: Vec<(&str, Vec<Rule>)> =
        Rule::chapters().map(|(title, rules)| (title, rules.filter(matches).collect())).collect();
    let found: usize = chapters.iter().map(|(_, rules)| rules.len()).sum();
    let entry = |rule: &Rule| {
        let example = examples.iter().flatten().find(|(id, _)| id == rule.id());
        html! {
            <li key={rule.id()}>
                <details open={found <= FEW}>
                    <summary>
                        { text::prose(rule.title()) }
                        { " " }
                        <small>{ rule.id() }</small>
                    </summary>
                    { text::explanation(*rule) }
                </details>
                { for example.map(|(_, fragment)| go(send, fragment.clone(), "Example".into())) }
            </li>
        }
    };
    let chapter = |(title, rules): &(&str, Vec<Rule>)| {
        html!(
            <>{ heading(title, "") }<ul class="rules">{ for rules.iter().map(entry) }</ul></>
        )
    };
    html! {
        <div class="reference">
            <div class="tools">
                { kernels::search("Search the rules and checks", &search) }
                <span class="quiet" role="status">{ count(found, "rule") }</span>
            </div>
            { for chapters.iter().filter(|(_, rules)| !rules.is_empty()).map(chapter) }
        </div>
    }
}
