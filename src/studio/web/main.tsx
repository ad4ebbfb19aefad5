import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/label.css";
import "./styles/timeline.css";
import "./styles/pages.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { followFolder } from "./state/folder.ts";
import { recoverEdits } from "./state/outbox.ts";

render(<App />, document.body);
void followFolder().then(recoverEdits);
