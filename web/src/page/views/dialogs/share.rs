use wavestart::link::CHAT_LENGTH;
use wavestart_web::document::Document;
use wavestart_web::embed::{Embed, PANES};
use wavestart_web::protocol::{Request, Share};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::use_loaded;
use crate::page::glue;
use crate::page::settings::site;
use crate::page::views::menu::menu;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub document: Document,
}

#[component]
pub fn Sharing(Props { document }: &Props) -> Html {
    let share =
        use_loaded(document.clone(), |it| glue::ask::<Share>(Request::Share(it.clone(), site())));
    let embed = use_state(Embed::default);
    let Some(share) = &*share else { return html!(<p>{ "Making the link…" }</p>) };
    let has_binary = !document.is_text();
    html! {
        <div class="share">
            { match &share.link {
                Ok(link) => html!(<Snippet title="Link" text={link.clone()} rows=2 />),
                Err(reason) => html!(<p class="banner">{format!("There is no link. {reason}")}</p>),
            } }
            if let Some(length) = share.link.as_ref().ok().map(String::len).filter(|it| *it > CHAT_LENGTH) {
                <p class="banner">
                    { format!("This link has {length} characters. Some chat tools cut a link at {CHAT_LENGTH}.") }
                </p>
            }
            if has_binary {
                <p class="quiet">
                    { "The link holds the selected kernel's descriptor and metadata, and not the file." }
                </p>
            }
            if let Some(markdown) = &share.markdown {
                <Snippet title="Markdown for a bug report" text={markdown.clone()} rows=4 />
            }
            if let Some(fragment) = &share.lasting_fragment {
                <h3>{ "Embed" }</h3>
                { choices(&embed) }
                <Snippet title="As an iframe" text={embed.iframe(&site(), fragment)} rows=2 />
                if let Some((attributes, code)) = &share.element {
                    <Snippet
                        title="As an element"
                        text={embed.element(&site(), attributes, code)}
                        rows=4
                    />
                }
            }
            if let Some(href) = share.compiler_explorer.clone() {
                <p>
                    <a {href} target="_blank" rel="noreferrer">{ "Open in Compiler Explorer" }</a>
                    <span class="quiet">
                        { " Following this link sends the source to godbolt.org." }
                    </span>
                </p>
            }
        </div>
    }
}

type Setter = Box<dyn Fn(&mut Embed, Event)>;

fn choices(embed: &UseStateHandle<Embed>) -> Html {
    let change = |change: Setter| {
        let embed = embed.clone();
        Callback::from(move |event| {
            let mut changed = (*embed).clone();
            change(&mut changed, event);
            embed.set(changed);
        })
    };
    let check = |label: &'static str, checked: bool, onchange: Callback<Event>| {
        html!(
            <label class="check"><input type="checkbox" {checked} {onchange} />{ label }</label>
        )
    };
    let pane = |(index, name): (usize, &'static str)| {
        check(
            name,
            !embed.hidden[index],
            change(Box::new(move |embed, _| embed.hidden[index] ^= true)),
        )
    };
    let themes = [("", "system theme"), ("light", "light"), ("dark", "dark")]
        .map(|(id, label)| (id.into(), label.into()));
    let set_theme = change(Box::new(|embed, event| {
        embed.theme = event.target_unchecked_into::<HtmlSelectElement>().value()
    }));
    html! {
        <div class="choices">
            { for PANES.into_iter().enumerate().map(pane) }
            { check("read-only", embed.read_only, change(Box::new(|embed, _| embed.read_only ^= true))) }
            { menu("Theme", themes, &embed.theme, Classes::new(), set_theme) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct SnippetProps {
    title: &'static str,
    text: String,
    rows: u32,
}

#[component]
fn Snippet(SnippetProps { title, text, rows }: &SnippetProps) -> Html {
    let copied = use_state(|| None);
    let onclick = {
        let (text, copied) = (text.clone(), copied.clone());
        move |_| {
            let (copying, text, copied) =
                (glue::copy_text(&text.as_str().into()), text.clone(), copied.clone());
            yew::platform::spawn_local(async move { copied.set(copying.await.ok().map(|_| text)) });
        }
    };
    html! {
        <>
            <div class="titled">
                <h3>{ *title }</h3>
                <button class="button" aria-label={format!("Copy: {title}")} {onclick}>
                    { if copied.as_ref() == Some(text) { "Copied" } else { "Copy" } }
                </button>
            </div>
            <textarea
                readonly=true
                aria-label={*title}
                rows={rows.to_string()}
                value={text.clone()}
            />
        </>
    }
}
