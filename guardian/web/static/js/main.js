import "./activity.js";
import "./briefing.js";
import "./forms.js";
import "./posts.js";
import "./preview.js";
import "./reminders.js";
import "./saving.js";
