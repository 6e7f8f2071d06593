//! Actions: wait until the element can really be used, send trusted input, and make sure that it arrived.

use std::time::Duration;

use crate::chord::Key;
use crate::driver::{Input, Loads};
use crate::obstacle::Obstacle;
use crate::script::{Means, Point, Question};
use crate::step::{Attempt, GLANCE, Route, Setback, Step};
use crate::{Action, Check, Chord, Element, Failure, Kind, Name, Reading, upload};

/// How long a list may take to show an option before it is searched for.
const OPENING: Duration = Duration::from_millis(300);
/// What narrows an open list.
const SEARCH_BOX: &str = "input:is([role=combobox]:focus, [type=search]:focus, [role=searchbox][aria-controls]):not([readonly])";

impl Step<'_> {
    pub(crate) async fn act(&self, element: &Element, action: &Action) -> Result<(), Failure> {
        let action = &match action {
            Action::Upload(paths) => return Box::pin(self.upload(element, paths)).await,
            Action::Enter(value) => self.way_to_enter(element, value).await?,
            other => other.clone(),
        };
        match (self.perform(element, action).await?, action) {
            (Means::Option { closed }, Action::Select(label)) => {
                self.pick(element, closed, label).await
            }
            (Means::Option { .. }, Action::SelectMany(labels)) => {
                // Some lists close after each pick.
                for label in labels {
                    let single = Action::Select(label.clone());
                    if let Means::Option { closed } = self.perform(element, &single).await? {
                        self.pick(element, closed, label).await?;
                    }
                }
                Ok(())
            }
            (Means::Pointer { point }, Action::DragTo(target)) => self.drag(point, target).await,
            (Means::Pointer { .. }, &Action::Check(wanted)) => {
                let goal = format!("{element} has not followed the click");
                self.retry(&goal, || self.toggled(element, wanted)).await
            }
            _ => Ok(()),
        }
    }

    async fn way_to_enter(&self, field: &Element, value: &str) -> Result<Action, Failure> {
        let goal = format!("cannot fill {field}");
        let role = self.read_now(&goal, field, &Reading::Role).await;
        if role.is_err() && sounds_secret(field) {
            self.context.secrets.add(value);
        }
        Ok(match role?.as_str() {
            "combobox" | "listbox" => Action::Select(value.into()),
            "checkbox" | "switch" | "radio" => match value.to_lowercase().as_str() {
                "checked" | "yes" | "true" | "on" => Action::Check(true),
                "unchecked" | "no" | "false" | "off" => Action::Check(false),
                _ => {
                    return Err(Failure::new(format!(
                        "{field} can be `checked` or `unchecked`, not \"{value}\""
                    )));
                }
            },
            _ => Action::Fill(value.into()),
        })
    }

    pub(crate) async fn press(&self, chord: &Chord) -> Result<(), Failure> {
        self.retry(&format!("cannot press {chord}"), || self.loaded())
            .await?;
        self.begin_action();
        self.driver.send(Input::Press(chord)).await?;
        self.catch_up().await;
        Ok(())
    }

    /// A round trip through the page, so that a navigation which the input began is known to the next step.
    pub(crate) async fn catch_up(&self) {
        if let Ok(frame) = self.driver.top() {
            let _ = self.ask::<()>(&frame, Question::Delivered).await;
        }
    }

    async fn pick(&self, list: &Element, closed: bool, label: &str) -> Result<(), Failure> {
        if closed {
            self.perform(list, &Action::Click).await?;
        }
        let option = option(list, label);
        let search = Element::named(SEARCH_BOX, Kind::SELECTOR).inside(list.frame());
        if !self.sees(&option, OPENING).await && self.sees(&search, Duration::ZERO).await {
            self.perform(&search, &Action::Fill(label.into())).await?;
            // The list is drawn afresh when the answer comes.
            self.settle().await?;
        }
        self.perform(&option, &Action::Click).await.map(drop)
    }

    async fn sees(&self, element: &Element, patience: Duration) -> bool {
        let glance = Step::new(self.context, patience.min(self.left()));
        glance.expect(&Check::Seen(element.clone())).await.is_ok()
    }

    pub(crate) async fn perform(
        &self,
        element: &Element,
        action: &Action,
    ) -> Result<Means, Failure> {
        let result = if *element == Element::focus() {
            let attempt = || async { self.attempt(&self.follow_focus().await?, action).await };
            self.retry("cannot type", attempt).await
        } else {
            let goal = format!("cannot {} {element}", action.verb());
            self.retry(&goal, || self.attempt(element, action)).await
        };
        if let (Err(_), Some(text)) = (&result, action.typed())
            && sounds_secret(element)
        {
            self.context.secrets.add(text);
        }
        result
    }

    async fn attempt(&self, element: &Element, action: &Action) -> Attempt<Means> {
        if element.is_told_by_text() {
            self.read_frames().await?;
        }
        let route = self.route(Some(element)).await?;
        let scripts = Loads::ScriptsOf(&route.frame);
        let before = self.quiet(scripts).await?;
        let means = self
            .ask(&route.frame, Question::Prepare { element, action })
            .await?;
        if self.driver.load_count(scripts) != before {
            // The element's handler may be in a script that was asked for meanwhile.
            return Err(Obstacle::Loading.into());
        }
        match means {
            Means::Nothing | Means::Option { .. } | Means::Zone { .. } => return Ok(means),
            Means::Files => {
                self.begin_action();
                let set = upload::set_files(self.driver, &route.frame, action.files()).await?;
                set.ok_or(Obstacle::Detached)?;
            }
            Means::Script => {
                self.begin_action();
                self.ask::<()>(&route.frame, Question::Apply).await?;
                return Ok(means);
            }
            Means::Pointer { point } => {
                let point = self.in_tab(&route, point).await?;
                self.begin_action();
                return self.point(&route, action, point).await;
            }
            Means::Code { had_focus } => {
                self.begin_action();
                return self
                    .write_code(&route, action, had_focus)
                    .await
                    .map(|()| means);
            }
            Means::Keyboard { editor } => {
                self.begin_action();
                self.write(action, editor).await?;
            }
        }
        self.delivered(&route).await?;
        Ok(means)
    }

    /// Gives the point in the tab, for a drag to go on from.
    async fn point(&self, route: &Route<'_>, action: &Action, point: Point) -> Attempt<Means> {
        let input = match action {
            Action::DoubleClick => Input::DoubleClick(point),
            Action::RightClick => Input::RightClick(point),
            Action::Hover => Input::Move(point),
            Action::DragTo(_) => Input::Hold(point),
            _ => Input::Click(point),
        };
        self.driver.send(input).await?;
        let delivered = self.delivered(route).await;
        if let (Err(_), Action::DragTo(_)) = (&delivered, action) {
            self.driver.send(Input::LetGo).await?;
        }
        delivered.map(|()| Means::Pointer { point })
    }

    pub(crate) async fn in_tab(&self, route: &Route<'_>, mut point: Point) -> Attempt<Point> {
        for (frame, element) in route.outer.iter().rev() {
            let question = Question::Through { element, point };
            point = self.consult(frame, question, GLANCE).await?.done()?;
        }
        Ok(point)
    }

    async fn write(&self, action: &Action, editor: bool) -> Result<(), Failure> {
        match action {
            Action::Fill(text) => {
                if editor {
                    self.driver.send(Input::Press(&Chord::select_all())).await?;
                }
                match text.as_str() {
                    "" => self.driver.send(Input::Press(&Chord::delete())).await,
                    text => self.driver.send(Input::Insert(text)).await,
                }
            }
            Action::Type(text) => {
                // One key at a time, so that an app which moves the focus after each has its turn.
                let text = self.driver.for_the_page(text);
                for character in text.replace("\r\n", "\n").chars() {
                    let chord = Key::typing(character).into();
                    self.driver.send(Input::Press(&chord)).await?;
                }
                Ok(())
            }
            Action::Compose(text) => {
                for (start, character) in text.char_indices() {
                    let so_far = &text[..start + character.len_utf8()];
                    self.driver.send(Input::Compose(so_far)).await?;
                }
                self.driver.send(Input::Commit(text)).await
            }
            _ => Ok(()),
        }
    }

    /// A code editor indents what is typed and closes its brackets, so a fill is pasted.
    async fn write_code(&self, route: &Route<'_>, action: &Action, had_focus: bool) -> Attempt<()> {
        if let Action::Fill(text) = action
            && !text.is_empty()
        {
            self.driver.send(Input::Press(&Chord::select_all())).await?;
            self.delivered(route).await?;
            if !self
                .ask::<bool>(&route.frame, Question::Paste { text })
                .await?
            {
                self.driver.send(Input::Insert(text)).await?;
                self.delivered(route).await?;
            }
            return Ok(());
        }
        if !had_focus {
            let to_the_end = [Chord::select_all(), Chord::right()];
            for chord in &to_the_end {
                self.driver.send(Input::Press(chord)).await?;
            }
        }
        self.write(action, true).await?;
        self.delivered(route).await
    }

    /// Fails only when the page saw the input miss and kept it from the app, so that nothing is ever done twice.
    pub(crate) async fn delivered(&self, route: &Route<'_>) -> Attempt<()> {
        let mut verdict = Ok(());
        for frame in route
            .outer
            .iter()
            .map(|(frame, _)| frame)
            .chain([&route.frame])
        {
            match self.ask::<()>(frame, Question::Delivered).await {
                // The document is gone or going: the input took it away.
                Ok(()) | Err(Setback::Blocked(Obstacle::Loading)) => {}
                Err(setback) => verdict = verdict.and(Err(setback)),
            }
        }
        verdict
    }

    async fn toggled(&self, element: &Element, wanted: bool) -> Attempt<()> {
        let frame = self.route(Some(element)).await?.frame;
        self.ask(&frame, Question::Toggled { element, wanted })
            .await
    }
}

/// Options are sought in the whole document, since pop-up lists are seldom inside their combobox.
fn option(list: &Element, label: &str) -> Element {
    let is_listbox = list.kind.word() == "listbox";
    Element::named(label, Kind::OPTION).inside(is_listbox.then_some(list).or(list.frame()))
}

/// A field that was never found has only its name to say that its text must not be shown.
fn sounds_secret(element: &Element) -> bool {
    let name = element
        .name
        .as_ref()
        .map(Name::to_string)
        .unwrap_or_default()
        .to_lowercase();
    [
        "passw",
        "passphrase",
        "mot de passe",
        "contraseña",
        "senha",
        "пароль",
        "密码",
        "密碼",
        "パスワード",
        "비밀번호",
    ]
    .iter()
    .any(|word| name.contains(word))
}
