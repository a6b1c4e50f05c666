// Pressing one of a lesson's buttons removes it, which would drop the keyboard's focus.
// So for a while after a press, a dropped focus is handed to what the learner needs next.

if (!document.body.dataset.keepsLessonFocus) {
  document.body.dataset.keepsLessonFocus = "true";
  const NEXT = ".st-key-lesson_question p, .st-key-lesson_answer p, .stage-controls :enabled";
  const [EVERY_MS, TRIES] = [100, 100];
  let timer;

  const rescue = () => {
    const next = document.querySelector(NEXT);
    if (document.activeElement !== document.body || !next) return;
    if (next.matches("p")) next.tabIndex = -1;
    next.focus();
  };

  document.addEventListener("click", ({ target }) => {
    clearInterval(timer);
    if (!target.closest(".st-key-lesson_words .stButton")) return;
    let tries = TRIES;
    timer = setInterval(() => (tries-- ? rescue() : clearInterval(timer)), EVERY_MS);
  });
}
