export default {test:{projects:[{test:{name:"a",globals:true}},{test:{name:"b",globals:true,include:["user*"]}}]}}
