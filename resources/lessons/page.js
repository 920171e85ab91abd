// Shows a recorded lesson and collects the answers. What is set as innerHTML was made, and escaped, by web_page.cpp.
"use strict";
const byId = id => document.getElementById(id);
const lesson = JSON.parse(byId("lesson").textContent);
const millisecondsPerFrame = 250;
let step = 0;
let films = [];
let timer = null;
let hasRun = false;

function add(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Answers are kept by their question's words. A browser may refuse to keep any, and then asks before leaving.
const keys = [];
for (const question of lesson.questions) {
    question.key = JSON.stringify([lesson.title, question.source, question.choices.map(choice => choice.source)]);
    while (keys.includes(question.key))
        question.key += "+";
    keys.push(question.key);
    try {
        question.entry = JSON.parse(localStorage.getItem(question.key));
    } catch {
        question.entry = null;
    }
    question.entry ??= {answer: "", final: false};
}

function keep(question, entry) {
    question.entry = entry;
    try {
        localStorage.setItem(question.key, JSON.stringify(entry));
    } catch {
        window.onbeforeunload = () => true;
    }
    showProgress();
}

// These two follow typedNumber and isRight in answers.cpp.
function typedNumber(text) {
    const typed = text.replace(/^\s*\+?|\s*[%°]?\s*$/g, "").replace("−", "-");
    const plain = /^-?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(typed) && !/^-?[1-9]\d{0,2},\d{3}$/.test(typed);
    return plain ? Number(typed.replace(",", ".")) : NaN;
}

function isRight({answer, tolerance, choices, isNumber, entry}) {
    if (answer === null || !isNumber)
        return answer === null || choices[answer - 1].source === entry.answer;
    return Math.abs(typedNumber(entry.answer) - answer) <= tolerance + 1e-12 * (Math.abs(answer) + tolerance);
}

function addQuestion(question) {
    const card = add(byId(question.predict ? "predictions" : "questions"), "fieldset", {className: "card"});
    add(card, "legend", {textContent: `${question.predict ? "Predict" : "Question"} ${question.number}`});
    add(card, "div", {innerHTML: question.html});
    for (const {source, html} of question.choices) {
        const label = add(card, "label", {className: "choice"});
        add(label, "input", {type: "radio", name: question.number, value: source, checked: source === question.entry.answer});
        add(label, "div", {innerHTML: html});
    }
    const value = question.entry.answer;
    if (question.isNumber)
        add(card, "input", {type: "text", value, placeholder: "A number", ariaLabel: "A number"});
    else if (question.choices.length === 0)
        add(card, "textarea", {rows: 4, value, placeholder: "Your answer", ariaLabel: "Your answer"});
    card.oninput = event => keep(question, {answer: event.target.value, final: false});
    const commit = add(card, "button", {
        textContent: question.predict ? "Commit to it" : question.answer === null ? "Done" : "Check",
        onclick: () => keep(question, {answer: question.entry.answer, final: true}),
    });
    const verdict = add(card, "div", {ariaLive: "polite"});
    question.show = () => {
        const {answer, final} = question.entry;
        const unread = question.isNumber && !Number.isFinite(typedNumber(answer));
        card.disabled = final;
        commit.hidden = final || (!question.predict && !question.right);
        commit.disabled = unread || !answer.trim();
        if (!final)
            verdict.textContent = unread && answer ? "Type one number, such as 0.25 or 1500." : "";
        else if (question.predict && !hasRun)
            verdict.textContent = "Now run it, and see.";
        else
            verdict.innerHTML = isRight(question) ? question.right : question.wrong;
    };
}

function showProgress() {
    const here = lesson.questions.filter(question => question.step === step);
    const held = here.some(question => question.predict && !question.entry.final);
    const answered = lesson.questions.filter(question => question.entry.answer.trim()).length;
    here.forEach(question => question.show());
    byId("play").disabled = byId("time").disabled = held;
    byId("play").textContent = held ? "Predict first" : timer === null ? "Run" : "Pause";
    byId("save").textContent = `Save my answers (${answered} of ${lesson.questions.length})`;
    byId("save").disabled = !byId("name").value.trim();
}

// A frame is the patches up to it, one over another.
function showFrame(index) {
    const {frames} = lesson.steps[step];
    byId("time").value = index;
    byId("at").textContent = byId("time").ariaValueText = frames[index].at;
    byId("formula").innerHTML = frames[index].formula;
    byId("numbers").innerHTML = frames[index].numbers;
    byId("warning").textContent = frames[index].warning;
    for (const {canvas, patches} of films)
        for (const {frame, image} of patches)
            if (frame <= index && image.complete)
                canvas.getContext("2d").drawImage(image, 0, 0);
    if (index === frames.length - 1) {
        hasRun = true;
        setPlaying(false);
    }
}

function setPlaying(playing) {
    clearInterval(timer);
    timer = null;
    if (playing && byId("time").value === byId("time").max)
        showFrame(0);
    if (playing && byId("time").max > 0)
        timer = setInterval(() => showFrame(byId("time").valueAsNumber + 1), millisecondsPerFrame);
    showProgress();
}

function addFilm({title, place, width, height, patches}) {
    const box = add(byId("stage"), "div");
    box.style.cssText = `--x:${100 * place[0]}%; --y:${100 * place[1]}%; --w:${100 * place[2]}%; --width:${width}px`;
    return {
        canvas: add(box, "canvas", {width, height, role: "img", ariaLabel: title}),
        patches: patches.map(([frame, png]) =>
            ({frame, image: Object.assign(new Image(), {src: "data:image/png;base64," + png})})),
    };
}

function showStep(index) {
    step = Math.max(0, Math.min(lesson.steps.length - 1, index || 0));
    hasRun = false;
    const shown = lesson.steps[step];
    const last = step === lesson.steps.length - 1;
    byId("count").textContent = `${step + 1} of ${lesson.steps.length}`;
    byId("back").disabled = step === 0;
    byId("next").disabled = byId("onward").hidden = last;
    byId("stepTitle").textContent = shown.title;
    byId("text").innerHTML = shown.text;
    byId("settings").textContent = `A recording from Hebbench. ${shown.settings}`;
    byId("handIn").hidden = lesson.questions.length === 0 || (!last && lesson.questions.at(-1).step !== step);
    for (const id of ["predictions", "questions", "stage"])
        byId(id).replaceChildren();
    lesson.questions.filter(question => question.step === step).forEach(addQuestion);
    const mine = films = shown.views.map(addFilm);
    byId("time").max = shown.frames.length - 1;
    setPlaying(false);
    showFrame(0);
    const loads = mine.flatMap(film => film.patches.map(({image}) => new Promise(done => image.onload = done)));
    Promise.all(loads).then(() => {
        if (films !== mine)
            return;
        showFrame(byId("time").valueAsNumber);
        if (!shown.paused && !byId("play").disabled)
            setPlaying(true);
    });
    scrollTo(0, 0);
}

function saveAnswers() {
    const name = byId("name").value.trim();
    const answers = lesson.questions.map(({number, source, entry}) => ({question: number, ask: source, answer: entry.answer}));
    const file = JSON.stringify({format: "hebbench-answers", version: 1, lesson: lesson.title, name, answers}, null, 4);
    const link = add(document.body, "a", {
        href: URL.createObjectURL(new Blob([file], {type: "application/octet-stream"})),
        download: `${name}-${lesson.title}`.slice(0, 60).replace(/[^\p{L}\p{N}-]+/gu, "-") + ".hbanswers",
    });
    link.click();
    link.remove();
}

document.title = byId("title").textContent = lesson.title;
byId("summary").textContent = lesson.summary;
byId("outlines").innerHTML = lesson.outlines;
byId("back").onclick = () => location.hash = step;
byId("next").onclick = byId("onward").onclick = () => location.hash = step + 2;
byId("play").onclick = () => setPlaying(timer === null);
byId("time").oninput = () => {
    setPlaying(false);
    showFrame(byId("time").valueAsNumber);
};
byId("name").oninput = showProgress;
byId("save").onclick = saveAnswers;
byId("clear").onclick = () => {
    if (!confirm("Clear your answers to this lesson?"))
        return;
    lesson.questions.forEach(question => keep(question, {answer: "", final: false}));
    showStep(step);
};
window.onhashchange = () => showStep(parseInt(location.hash.slice(1)) - 1);
window.onhashchange();
