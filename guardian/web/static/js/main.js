import "./activity.js";
import "./forms.js";
import "./posts.js";
import "./preview.js";
import "./reminders.js";
