//! Carries out actions, and whatever must follow them: asking the engine, saving and addressing.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, document_element, window};
use wasm_bindgen::prelude::Closure;
use wavestart::abi::{Fix, Span};
use wavestart_web::document::{Document, Which};
use wavestart_web::protocol::{Answer, Opened, Request};
use yew::{Callback, Component, Context, Html};

use crate::page::action::{Action, Change, Destination, Loaded};
use crate::page::editor::{self, Editor};
use crate::page::model::Model;
use crate::page::results::Results;
use crate::page::settings::Settings;
use crate::page::view::View;
use crate::page::{glue, navigation, views};

const PAUSE_MS: u32 = 200;
const SLOW_MS: u32 = 250;
const TOAST_MS: u32 = 1600;

pub struct App {
    model: Model,
    editor: Editor,
    send: Callback<Action>,
    /// The draft that the document is saved as, from its first edit on.
    draft: Option<String>,
    /// Set while the engine has a question. One is asked at a time, so typing builds no queue.
    asking: Option<Timeout>,
    /// The question that the engine died on or was stopped at. It is not asked again.
    given_up: Option<Document>,
    pause: Option<Timeout>,
    toast: Option<Timeout>,
    after_render: Option<AfterRender>,
}

enum AfterRender {
    ShowSelection,
    Reveal(Span),
    Fix(Fix),
}

impl Component for App {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let settings = Settings::from_address();
        let send = context.link().callback(|action: Action| action);
        let (progress, died, moved) = (send.clone(), send.clone(), send.clone());
        glue::watch_engine(
            Closure::<dyn Fn(f64)>::new(move |done| progress.emit(Action::Progress(done)))
                .into_js_value(),
            Closure::<dyn Fn(String)>::new(move |why| died.emit(Action::Died(why))).into_js_value(),
        );
        EventListener::new(&window(), "popstate", move |_| moved.emit(Action::AddressChanged))
            .forget();
        let _ =
            document_element().set_attribute("data-theme", settings.theme.as_deref().unwrap_or(""));
        if settings.embedded() {
            glue::report_height();
        }
        send.emit(Action::AddressChanged);
        Self {
            editor: Editor::new(settings.read_only(), send.clone()),
            send,
            model: Model { settings, ..Model::default() },
            draft: None,
            asking: None,
            given_up: None,
            pause: None,
            toast: None,
            after_render: None,
        }
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let link = context.link();
        // A keystroke is drawn once, with its result.
        let typing = matches!(action, Action::Change(Change::Edit { .. } | Change::Cursor { .. }));
        match action {
            Action::Change(change) => {
                if matches!(&change, Change::Hover(item) if *item == self.model.hover) {
                    return false;
                }
                self.change(context, change);
            }
            Action::Follow(item) => {
                let view = View::showing(item.kind).filter(|_| self.model.document.other.is_none());
                view.into_iter().for_each(|view| self.change(context, Change::ShowView(view)));
                self.change(context, Change::Select(Some(item)));
                (self.model.hover, self.model.dialog) = (None, None);
            }
            Action::Reveal(which, span) => self.in_source(which, span, AfterRender::Reveal(span)),
            Action::Fix(which, fix) => {
                if let Some(span) = fix.edits.first().map(|edit| edit.span) {
                    self.in_source(which, span, AfterRender::Fix(fix));
                }
            }
            Action::Copy(text) => {
                let copied = glue::copy_text(&text);
                link.send_future(async {
                    Change::Toast(Some(if copied.await.is_ok() {
                        "Copied"
                    } else {
                        "The browser refused to copy"
                    }))
                });
            }
            Action::Open(files, place) => {
                let opened = glue::ask(Request::Open(self.model.document.clone(), files, place));
                link.send_future(async { Action::Opened(opened.await) });
                self.asking = Some(after(context, SLOW_MS, Action::Slow));
            }
            Action::Opened(opened) => {
                (self.asking, self.model.progress) = (None, None);
                match opened {
                    Some(Ok(opened)) => self.take_opened(context, opened),
                    Some(Err(reason)) => self.model.alert = Some(reason),
                    None => {}
                }
            }
            Action::Go(destination) => {
                navigation::push(&destination);
                link.send_message(match destination {
                    Destination::Blank => Action::Loaded(Loaded {
                        document: navigation::blank(),
                        draft: None,
                        alert: None,
                    }),
                    _ => Action::AddressChanged,
                });
            }
            Action::AddressChanged => {
                (self.pause, self.model.fragment) = (None, None);
                let loaded = navigation::load(self.model.settings.embedded());
                link.send_future(async { Action::Loaded(loaded.await) });
            }
            Action::Loaded(loaded) => self.load(context, loaded),
            Action::Answered(asked, answer) => {
                (self.asking, self.model.progress) = (None, None);
                match answer {
                    Some(answer) => self.take_answer(context, asked, *answer),
                    None => self.given_up = Some(asked),
                }
            }
            Action::Paused => {
                let document = self.model.document.clone();
                let fragment = glue::ask(Request::Address(document.clone()));
                link.send_future_batch(async {
                    fragment.await.map(|it| Action::Addressed(document, it))
                });
                return false;
            }
            Action::Addressed(document, fragment) => {
                if document != self.model.document || self.pause.is_none() {
                    return false;
                }
                if !self.model.settings.embedded() {
                    navigation::set_fragment(fragment.as_deref().unwrap_or(""));
                }
                self.model.fragment = Some(fragment);
            }
            Action::Slow => self.model.progress = self.model.progress.or(Some(None)),
            Action::Progress(done) => self.model.progress = Some((done < 1.0).then_some(done)),
            Action::Cancel => {
                glue::stop_engine();
                self.change(context, Change::Toast(Some("Cancelled")));
            }
            Action::Died(reason) => {
                self.model.alert = Some(format!(
                    "The engine stopped ({reason}). Your text is safe, and the next change restarts it."
                ));
            }
        }
        self.ask(context);
        !(typing && self.asking.is_some())
    }

    fn view(&self, _: &Context<Self>) -> Html {
        views::page(&self.model, &self.editor.node, self.given_up.is_some(), self.send.clone())
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.editor.follow(&self.model);
        match self.after_render.take() {
            Some(AfterRender::ShowSelection) => {
                self.editor.show_highlight();
                if let Ok(Some(row)) = document().query_selector(".row.selected") {
                    glue::reveal_in_pane(&row);
                }
            }
            Some(AfterRender::Reveal(span)) => self.editor.reveal(span),
            Some(AfterRender::Fix(fix)) => self.editor.apply(&fix),
            None => {}
        }
    }
}

impl App {
    fn change(&mut self, context: &Context<Self>, change: Change) {
        let edit = matches!(change, Change::Edit { .. });
        // Files that leave the document stay in the draft that had them.
        let discards =
            matches!(change, Change::RemoveFile(_) | Change::Compare(_) | Change::OwnSource(_));
        match &change {
            Change::Select(Some(_)) => self.after_render = Some(AfterRender::ShowSelection),
            Change::Toast(Some(_)) => {
                self.toast = Some(after(context, TOAST_MS, Change::Toast(None).into()))
            }
            _ => {}
        }
        let before = self.model.document.clone();
        self.model.apply(change);
        let kept = |(_, old)| self.model.document.sources().any(|(_, file)| file == old);
        if discards && !before.sources().all(kept) {
            navigation::push(&Destination::Blank);
            self.draft = self.draft.take().map(|_| navigation::new_draft_id());
            self.draft.iter().for_each(|id| navigation::set_draft(id));
        }
        if self.model.document != before {
            self.keep(context, edit);
        }
    }

    /// Saves the document and has the address follow. An edit makes a draft of it.
    fn keep(&mut self, context: &Context<Self>, edited: bool) {
        self.pause = Some(after(context, if edited { PAUSE_MS } else { 0 }, Action::Paused));
        if edited && self.draft.is_none() && !self.model.settings.embedded() {
            navigation::set_draft(self.draft.insert(navigation::new_draft_id()));
            // A quick reload can lose the entry's state, and must not then open the text as it was.
            navigation::set_fragment("");
        }
        self.save(context);
    }

    fn save(&self, context: &Context<Self>) {
        let Some(id) = self.draft.as_ref().filter(|_| !self.model.settings.embedded()) else {
            return;
        };
        let saved = glue::save_draft(id, &self.model.title(), glue::to_js(&self.model.document));
        context.link().send_future_batch(async {
            let warning = "This browser is not saving your draft. Keep the link to keep your work.";
            saved.await.is_err().then(|| Change::Toast(Some(warning)).into())
        });
    }

    fn load(&mut self, context: &Context<Self>, Loaded { document, draft, alert }: Loaded) {
        self.editor.inner.forget();
        self.model.load(document);
        (self.draft, self.given_up) = (draft, None);
        // A damaged link stays in the address bar, where it can be looked at.
        if alert.is_none() {
            self.draft.iter().for_each(|id| navigation::set_draft(id));
            self.pause = Some(after(context, 0, Action::Paused));
        }
        self.model.alert = alert;
    }

    fn take_answer(&mut self, context: &Context<Self>, asked: Document, answer: Answer) {
        let main_file = |document: &Document| document.main.files.first().map(|file| file.id);
        if main_file(&asked) != main_file(&self.model.document) {
            return;
        }
        if self.model.results.is_none() && self.model.document.selection.is_some() {
            self.after_render = Some(AfterRender::ShowSelection);
        }
        let title = self.model.title();
        let before = self.model.results.take();
        self.model.results = Some(Results::new(before, asked, answer, js_sys::Date::now()));
        if self.model.title() != title {
            self.save(context);
        }
    }

    fn take_opened(&mut self, context: &Context<Self>, Opened { document, is_new }: Opened) {
        let kept = |(_, old)| document.sources().any(|(_, file)| file == old);
        if is_new || !self.model.document.sources().all(kept) {
            navigation::push(&Destination::Blank);
            self.draft = None;
        }
        let is_text = document.is_text();
        if is_new {
            self.load(context, Loaded { document, draft: None, alert: None });
        } else {
            (self.model.document, self.model.alert) = (document, None);
        }
        self.keep(context, is_text);
    }

    fn in_source(&mut self, which: Which, span: Span, then: AfterRender) {
        // Spans hold only for the text that they were found in.
        if let Some(file) = self.model.current().and(editor::file_of(&self.model, which, span)) {
            self.model.file = file;
            self.after_render = Some(then);
        }
    }

    /// Asks the engine about the document, unless it is busy or has been asked just this.
    fn ask(&mut self, context: &Context<Self>) {
        let document = &self.model.document;
        let is_this = |asked: &Document| asked.question() == document.question();
        self.given_up.take_if(|asked| !is_this(asked));
        let answered = self.model.results.as_ref().is_some_and(|results| is_this(&results.asked));
        if answered
            || self.given_up.is_some()
            || self.asking.is_some()
            || document.main.files.is_empty()
        {
            return;
        }
        let (asked, answer) = (document.clone(), glue::analyze(document.clone()));
        context.link().send_future(async { Action::Answered(asked, answer.await.map(Box::new)) });
        self.asking = Some(after(context, SLOW_MS, Action::Slow));
    }
}

fn after(context: &Context<App>, milliseconds: u32, action: Action) -> Timeout {
    let link = context.link().clone();
    Timeout::new(milliseconds, move || link.send_message(action))
}
